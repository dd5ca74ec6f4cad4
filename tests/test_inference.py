import threading

import numpy as np
import pytest
import torch
from transformers import RobertaForMaskedLM

from jeas.assist.rewrite import Draft, wordings
from jeas.inference.session import PROBE_FILE, StopFlag, Stopped
from jeas.inference.t5_tokenizer import START
from jeas_export.probe import probe
from jeas_models.bases import ROBERTA

DRAFT = Draft("This method are more faster than baseline.")


def test_a_sentence_scores_the_same_whatever_shares_its_batch(encoder):
    ours, *mates = map(
        encoder.tokens, ["The cells were counted.", "Zebra !!! quark 9 ?", "We saw no change.", "Short."]
    )
    np.testing.assert_array_equal(encoder.states([ours])[0], encoder.states([*mates, ours])[-1])


def test_a_beam_sees_its_own_ancestors_only(reviser):
    prompt = reviser.tokenizer.encode(f"revise: {DRAFT.text}")
    ours, other = [(START,), (START, 100), (START, 100, 1573)], [(START, 7), (START, 7, 8)]
    (alone,) = reviser.read(prompt).extend(ours, ["log_probabilities"])
    (shared,) = reviser.read(prompt).extend([ours[0], *other, *ours[1:]], ["log_probabilities"])
    np.testing.assert_allclose(np.exp(alone[-1]), np.exp(shared[-1]), atol=0.01)


def test_a_rewrite_does_not_depend_on_earlier_ones(reviser):
    first = wordings(DRAFT, reviser)
    wordings(Draft("We has many other sentence here."), reviser)
    assert wordings(DRAFT, reviser) == first


def test_a_stopped_model_stops_and_a_paused_one_goes_on(reviser):
    flag = StopFlag()
    flag.pause(True)
    threading.Timer(0.05, flag.pause, [False]).start()
    assert flag.guard(lambda: wordings(DRAFT, reviser)) == wordings(DRAFT, reviser)
    flag.stop()
    with pytest.raises(Stopped):
        flag.guard(lambda: wordings(DRAFT, reviser))


def test_a_mask_in_an_overlong_text_is_read_in_a_window(encoder):
    tokens = [0, *encoder.tokens(" 7 %")[1:-1] * 400, *encoder.tokens(". On the other<mask>, it works.")[1:]]
    (scores,) = encoder.masked_words([(tokens, tokens.index(encoder.mask))])
    assert encoder.likeliest(scores, 1)[0].text == " hand"


def test_without_its_adapter_the_encoder_is_the_base_model(encoder):
    tokens = encoder.tokens("The results of this<mask> are shown below.")
    with torch.no_grad():
        logits = RobertaForMaskedLM.from_pretrained(ROBERTA.folder())(torch.tensor([tokens])).logits
    expected = logits[0, at := tokens.index(encoder.mask)].softmax(-1).numpy()
    untuned, tuned = (np.exp(*encoder.masked_words([(tokens, at)], is_tuned)) for is_tuned in (False, True))
    assert abs(untuned - expected).sum() < 0.6 * abs(tuned - expected).sum()


def test_the_shipped_probe_is_the_one_that_export_builds():
    assert PROBE_FILE.read_bytes() == probe()


def test_pruning_keeps_the_answers_of_the_sequences_that_stay(reviser):
    sentences = ["They tested them", "We test a method", "We test the new"]
    sequences = [(0, *reviser.tokenizer.encode(sentence)[:-1]) for sentence in sentences]
    whole, pruned = (reviser.read(reviser.tokenizer.encode("revise: We test the new method.")) for _ in range(2))
    for tree in (whole, pruned):
        tree.extend([sequence[:-1] for sequence in sequences], [])
    pruned.prune(*sequences[1:])
    assert pruned.size == whole.size - 2
    expected, got = (np.exp(tree.extend(sequences[1:], ["log_probabilities"])[0]) for tree in (whole, pruned))
    np.testing.assert_allclose(got, expected, atol=0.02)  # Sums in another order round differently in 8 bits.
