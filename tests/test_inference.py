import threading

import numpy as np
import pytest

from jeas.assist.rewrite import wordings
from jeas.inference.session import StopFlag, Stopped
from jeas.inference.t5_tokenizer import START

DRAFT = "This method are more faster than baseline."


def test_a_sentence_scores_the_same_whatever_shares_its_batch(encoder):
    ours, *mates = map(
        encoder.tokens, ["The cells were counted.", "Zebra !!! quark 9 ?", "We saw no change.", "Short."]
    )
    np.testing.assert_array_equal(encoder.states([ours])[0], encoder.states([*mates, ours])[-1])


def test_a_beam_sees_its_own_ancestors_only(reviser):
    prompt = reviser.tokenizer.encode(f"revise: {DRAFT}")
    ours, other = [(START,), (START, 100), (START, 100, 1573)], [(START, 7), (START, 7, 8)]
    (alone,) = reviser.read(prompt).extend(ours, ["log_probabilities"])
    (shared,) = reviser.read(prompt).extend([ours[0], *other, *ours[1:]], ["log_probabilities"])
    np.testing.assert_allclose(np.exp(alone[-1]), np.exp(shared[-1]), atol=0.01)


def test_a_rewrite_does_not_depend_on_earlier_ones(reviser):
    first = wordings(DRAFT, reviser)
    wordings("We has many other sentence here.", reviser)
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
