"""The pipeline's second step: from finished sentences to pseudo-drafts."""

from __future__ import annotations

import dataclasses
import math
import random
from pathlib import Path
from typing import Annotated

import cyclopts
from tqdm import tqdm

from jeas.inference.manifest import ADAPTER_FILE, sha256
from jeas.text.prose import NOUN
from jeas_models.bases import SMALL_T5
from jeas_models.noisers import word_choice
from jeas_models.noisers.learned import SHIPPED_NOISER, LearnedNoisers
from jeas_models.noisers.mix import Mix, pseudo_drafts
from jeas_models.noisers.placeholders import add_placeholders
from jeas_models.pipeline import shards
from jeas_models.training import accelerator_for


def generate(
    *sentences: Path,
    output: Path,
    mix: Annotated[Mix, cyclopts.Parameter(name="*")] = Mix(),
    placeholders: float = 0.0,
    noiser: Path = SHIPPED_NOISER,
    shard_size: int = 1000,
    seed: int = 0,
    bfloat16: bool = True,
) -> None:
    """Spoil finished sentences into pseudo-drafts. The result is the same with any number of processes.

    Parameters
    ----------
    sentences
        Folders that the `sentences` step wrote.
    output
        The folder for the pairs of "draft" and "final".
    placeholders
        The share of sentences to give made-up maths and citations, for a corpus that has none.
    noiser
        A run of the `noiser` step, in place of the shipped one.
    shard_size
        Sentences in each file; a kill loses at most one file's work in each process.
    """
    sources, state, learned = shards.in_folders(sentences), accelerator_for(bfloat16=bfloat16), None
    total, digest = shards.count(sources), sha256(noiser / ADAPTER_FILE)
    settings = {"sentences": total, "noiser": digest, "shard_size": shard_size, "seed": seed}
    with state.main_process_first():
        shards.claim(output, settings | {"placeholders": placeholders} | dataclasses.asdict(mix))
    if mix.entailment or mix.style or mix.grammar:
        learned = LearnedNoisers(SMALL_T5.folder(), noiser, state.device, bfloat16=bfloat16)
    choices = word_choice.load(noiser)
    chunks = shards.chunks((text for path in sources for (text,) in shards.fields(path, "text")), shard_size)
    progress = tqdm(chunks, total=math.ceil(total / shard_size), unit="shard", disable=not state.is_main_process)
    for number, chunk in enumerate(progress):
        path, rng = output / f"{number:06}.jsonl", random.Random(f"{seed} {number}")
        if number % state.num_processes == state.process_index and not path.exists():
            finals = [add_placeholders(s, rng) if NOUN not in s and rng.random() < placeholders else s for s in chunk]
            pairs = zip(pseudo_drafts(finals, mix, learned, choices, rng), finals, strict=True)
            shards.write(path, ({"draft": draft, "final": final} for draft, final in pairs))
    state.wait_for_everyone()
    state.print(f"{output} holds {total:,} pseudo-drafts.")
