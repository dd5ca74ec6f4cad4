"""Train the reviser: a LoRA adapter on flan-t5-base."""

from __future__ import annotations

import dataclasses
import functools
import itertools
import math
import random
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import cyclopts
import torch

from jeas.errors import JeasError
from jeas.inference.manifest import ADAPTER_FILE, SHIPPED_PACKS, sha256
from jeas.inference.t5_tokenizer import T5Tokenizer
from jeas_models import reviser_data, seq2seq, training
from jeas_models.bases import FLAN_T5
from jeas_models.corpus import real_drafts
from jeas_models.pipeline import shards


@dataclasses.dataclass(frozen=True)
class ReviserConfig:
    passes: float = 1.0
    """Passes over the pseudo-drafts, which come first."""
    real_passes: int = 1
    """Passes over the real drafts, which come last."""
    beside_real: float = 0.4
    """Examples made from pseudo-drafts for each real one, so that gaps and good prose are not forgotten."""
    batch_size: int = 24
    """In each process."""
    learning_rate: float = 5e-4
    rank: int = 16
    """Of a new adapter."""
    seed: int = 0


def train(
    *drafts: Path,
    output: Path,
    real: Path | None = None,
    start_from: Path = SHIPPED_PACKS / "reviser",
    fresh: bool = False,
    config: Annotated[ReviserConfig, cyclopts.Parameter(name="*")] = ReviserConfig(),
    bfloat16: bool = True,
) -> None:
    """Train a reviser on pseudo-drafts, then on real drafts if there are any.

    Parameters
    ----------
    drafts
        Folders that the `drafts` step wrote.
    output
        The run's folder.
    real
        JSON Lines of real pairs of "draft" and "final".
    start_from
        The run or pack whose adapter is trained further; by default the shipped reviser.
    fresh
        Start a new adapter instead.
    """
    torch.manual_seed(config.seed)
    rng, paths = random.Random(config.seed), shards.in_folders(drafts)
    pairs, available = real_drafts(real) if real else [], shards.count(paths)
    first, beside = round(config.passes * available), round(config.beside_real * len(pairs))
    if not available or not (total := first + config.real_passes * (len(pairs) + beside)):
        raise JeasError("there is nothing to train on; name a folder of pseudo-drafts")

    def examples() -> Iterator[seq2seq.Example]:
        yield from itertools.islice(reviser_data.from_pseudo_drafts(paths, reviser_data.TASKS, rng), first)
        others = reviser_data.from_pseudo_drafts(paths, reviser_data.TASKS_BESIDE_REAL, rng)
        for _ in range(config.real_passes):
            mixed = [*reviser_data.from_real_drafts(pairs, rng), *itertools.islice(others, beside)]
            yield from rng.sample(mixed, len(mixed))

    adapter = None if fresh else start_from / ADAPTER_FILE
    record = {"pseudo_drafts": available, "real_drafts": len(pairs), "start": adapter and sha256(adapter)[:16]}
    model = seq2seq.t5_to_train(FLAN_T5.folder(), config.rank, adapter)
    tokenizer = T5Tokenizer(FLAN_T5.folder() / FLAN_T5.tokenizer_file)
    plan = seq2seq.batches(examples(), config.batch_size, tokenizer.encode, rng)
    loss, batches = functools.partial(seq2seq.t5_loss, model), math.ceil(total / config.batch_size)
    training.fit(model, plan, batches, loss, output, record | dataclasses.asdict(config), bfloat16=bfloat16)
