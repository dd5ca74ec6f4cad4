"""From a lab's papers to a trained adapter, with the real noiser and reviser, in one process and in two."""

import json
import os
import random
import subprocess
import sys

import pytest
import safetensors.torch
import torch

from jeas.assist.guard import refusal
from jeas.errors import JeasError
from jeas.inference.manifest import find_pack
from jeas_models.corpus import Pair
from jeas_models.evaluation.resemblance import profile
from jeas_models.noisers import word_choice
from jeas_models.noisers.learned import Decoding, _advance
from jeas_models.noisers.mix import Mix, pseudo_drafts
from jeas_models.pipeline import shards
from jeas_models.pipeline.drafts import generate
from jeas_models.pipeline.sentences import gather
from jeas_models.recipes import baseline
from prose import prose

FINALS = [
    "We evaluate the proposed method on three standard benchmarks.",
    "The results indicate that the effect does not depend on temperature.",
    "Each sample was washed twice and then dried overnight.",
    "Our model may outperform the baseline when little data is available.",
    "Table 2 lists the parameters that were used in these experiments.",
    "This observation motivates a closer look at the second condition.",
]
LATEX = (
    "\\section{A heading of some six or seven words}\nWe bound $x$ by the method of \\cite{a} in each case. Too short."
)
OPTIONS = {"shard_size": 2, "bfloat16": False}


def in_two_processes(*arguments):
    launcher = [sys.executable, "-m", "torch.distributed.run", "--standalone", "--nproc-per-node", "2"]
    command = [*launcher, "-m", "jeas_models", *map(str, arguments), "--no-bfloat16"]
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | {"OMP_NUM_THREADS": "1"})
    assert done.returncode == 0, done.stderr
    return done.stdout


def rows(folder, *names):
    return [row for path in shards.in_folders([folder]) for row in shards.fields(path, *names)]


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lab")
    (papers := folder / "papers").mkdir()
    (papers / "one.TEX").write_text(LATEX)
    (papers / "two.md").write_text(f"# Title\n\n{FINALS[0]} We still __mask__ the words of this sentence.")
    (papers / "binary.txt").write_bytes(b"\0\1\2")
    lines = [json.dumps({"text": " ".join(FINALS[1:3])}), "", json.dumps({"sentences": FINALS[3:]})]
    (papers / "more.jsonl").write_text("\r\n".join(lines), encoding="utf-8-sig")
    gather(papers, output=folder / "sentences")
    in_two_processes("drafts", folder / "sentences", "--output", folder / "drafts", "--shard-size", 2)
    return folder


def test_only_finished_sentences_are_gathered(lab):
    expected = [*FINALS, prose("We bound ◆ by the method of © in each case.")]
    assert sorted(text for (text,) in rows(lab / "sentences", "text")) == sorted(expected)


def test_pseudo_drafts_differ_from_their_finals_but_keep_the_claim(lab):
    pairs = rows(lab / "drafts", "draft", "final")
    assert len(pairs) == 7 and sum(draft != final for draft, final in pairs) >= 6
    assert {refusal(*pair) for pair in pairs} <= {None, "stutter"}


def test_one_process_resumes_the_work_of_two_with_the_same_result(lab):
    before, kept = rows(lab / "drafts", "draft", "final"), (lab / "drafts/000000.jsonl").stat().st_mtime_ns
    (lab / "drafts/000001.jsonl").rename(lab / "drafts/000001.partial")
    generate(lab / "sentences", output=lab / "drafts", **OPTIONS)
    assert rows(lab / "drafts", "draft", "final") == before
    assert (lab / "drafts/000000.jsonl").stat().st_mtime_ns == kept
    with pytest.raises(JeasError, match="other input or settings"):
        generate(lab / "sentences", output=lab / "drafts", seed=1, **OPTIONS)


def test_two_processes_share_the_batches_of_one_adapter(lab):
    said = in_two_processes("reviser", lab / "drafts", "--output", lab / "run", "--batch-size", 2)
    assert said.count("step 2/2") == 1
    shipped, trained = (
        safetensors.torch.load_file(folder / "adapter.safetensors")
        for folder in (find_pack("reviser").folder, lab / "run")
    )
    assert 0 < max((trained[name] - shipped[name]).abs().max() for name in shipped) < 0.01


@pytest.mark.parametrize("kind", ["lstm", "transformer"])
def test_a_baseline_learns_what_it_is_shown(lab, tmp_path, kind):
    config = baseline.BaselineConfig(batches=70, batch_size=7, learning_rate=3e-3)
    baseline.train(kind, lab / "drafts", output=tmp_path, config=config, bfloat16=False)
    draft = next(draft for draft, final in rows(lab / "drafts", "draft", "final") if final == FINALS[2])
    assert baseline.outputs(kind, tmp_path, [draft]) == [FINALS[2]]


@pytest.mark.parametrize(("line", "said"), [("{", r"bad.jsonl:2: this line is not JSON"), ('{"a": 1}', "2: expected")])
def test_a_bad_line_is_named(tmp_path, line, said):
    (tmp_path / "bad.jsonl").write_text(f'{{"text": "Fine."}}\n{line}')
    with pytest.raises(JeasError, match=said):
        gather(tmp_path / "bad.jsonl", output=tmp_path / "out")


def test_a_later_group_of_beams_avoids_the_token_of_an_earlier_one():
    gains, choices = (
        torch.tensor([0, -0.5, -9, -9, -9, -9.0]).expand(1, 2, 1, 6),
        torch.arange(10, 16).expand(1, 2, 1, 6),
    )
    for diversity, expected in {0.4: [10, 10], 0.6: [10, 11]}.items():
        assert _advance(torch.zeros(1, 2, 1), gains, choices, Decoding(diversity=diversity))[1].tolist() == expected


def test_masking_alone_leaves_a_gap_in_every_sentence():
    drafts = pseudo_drafts(FINALS, Mix(masking=1, slips=0, typos=0), None, {}, random.Random(0))
    figures = profile(list(map(Pair, drafts, FINALS)))
    assert figures["% with a gap"] == 100 and figures["content word added, per 100 tokens"] == 0


def test_word_choices_need_none_of_the_learned_noisers(lab, tmp_path):
    mix = Mix(entailment=0, style=0, grammar=0, word_choice=99, masking=0, slips=0, typos=0)
    generate(lab / "sentences", output=tmp_path, mix=mix, **OPTIONS)
    assert all(draft != final for draft, final in rows(tmp_path, "draft", "final") if final in FINALS[:2])


def test_word_choices_are_learned_from_what_drafts_keep_putting_in_a_words_place():
    pairs = [Pair(f"We check the {thing}.", f"We verify the {thing}.") for thing in ("model", "proof", "result")]
    choices = word_choice.learn(pairs)
    assert list(choices) == ["verify"] and list(choices["verify"]) == ["check"]
    assert word_choice.with_other_words("Verify it.", "Verify it.", choices, 9, random.Random(0)) == "Check it."
