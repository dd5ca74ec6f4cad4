"""Train the three learned noisers: one LoRA adapter on flan-t5-small, with a prompt for each."""

from __future__ import annotations

import dataclasses
import functools
import random
from pathlib import Path
from typing import Annotated

import cyclopts
import torch

from jeas.inference.t5_tokenizer import T5Tokenizer
from jeas_models import noiser_data, seq2seq, training
from jeas_models.bases import SMALL_T5
from jeas_models.corpus import real_drafts
from jeas_models.noisers import word_choice


@dataclasses.dataclass(frozen=True)
class NoiserConfig:
    epochs: int = 3
    batch_size: int = 32
    learning_rate: float = 3e-3
    rank: int = 16
    seed: int = 0


def train(
    data: Path,
    output: Path,
    config: Annotated[NoiserConfig, cyclopts.Parameter(name="*")] = NoiserConfig(),
    *,
    bfloat16: bool = True,
) -> None:
    """Train the grammar, style and entailment noisers on the data folder's SMITH and SNLI pairs."""
    torch.manual_seed(config.seed)
    rng, tokenizer = random.Random(config.seed), T5Tokenizer(SMALL_T5.folder() / SMALL_T5.tokenizer_file)
    examples = list(noiser_data.examples(data, rng))
    passes = (example for _ in range(config.epochs) for example in rng.sample(examples, len(examples)))
    plan = list(seq2seq.batches(passes, config.batch_size, tokenizer.encode, rng))
    model = seq2seq.t5_to_train(SMALL_T5.folder(), config.rank)
    loss = functools.partial(seq2seq.t5_loss, model)
    training.fit(model, plan, len(plan), loss, output, dataclasses.asdict(config), bfloat16=bfloat16)
    word_choice.save(word_choice.learn(real_drafts(data / "smith" / "train.jsonl")), output)
