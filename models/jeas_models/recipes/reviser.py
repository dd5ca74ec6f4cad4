"""Train the reviser: a LoRA adapter on flan-t5-base. Run the same command again to resume."""

from __future__ import annotations

import dataclasses
import math
import random
from pathlib import Path
from typing import Annotated, Any

import cyclopts
import torch
from transformers import T5ForConditionalGeneration

from jeas.inference.t5_tokenizer import START, T5Tokenizer
from jeas_models import training
from jeas_models.bases import FLAN_T5
from jeas_models.reviser_data import epochs

Batch = list[tuple[list[int], list[int]]]


@dataclasses.dataclass(frozen=True)
class ReviserConfig:
    epochs: int = 3
    corpus_share: float = 1.3
    """Corpus sentences per real draft."""
    batch_size: int = 24
    learning_rate: float = 1.2e-3
    rank: int = 16
    seed: int = 0


def plan_batches(data: Path, config: ReviserConfig, tokenizer: T5Tokenizer) -> list[Batch]:
    rng, plan = random.Random(config.seed), []
    for tasks in epochs(data, config.epochs, config.corpus_share, rng):
        batches: list[Batch] = []
        for examples in tasks:
            encoded = [(tokenizer.encode(prompt), tokenizer.encode(answer)) for prompt, answer in examples]
            batches += training.batches_by_length(
                encoded, config.batch_size, lambda pair: len(pair[0]) // 4 * 1000 + len(pair[1]), rng
            )
        plan += rng.sample(batches, len(batches))
    return plan


def loss_of(model: T5ForConditionalGeneration, batch: Batch) -> torch.Tensor:
    prompts = training.pad([prompt for prompt, _ in batch], START)
    answers = training.pad([answer for _, answer in batch], training.IGNORED)
    loss: torch.Tensor = model(prompts, attention_mask=prompts != START, labels=answers, use_cache=False).loss
    # A fill is a few tokens, so at full weight each would count for many of a sentence's.
    return loss * min(1.0, math.sqrt(answers.shape[1] / 20))


def train(
    data: Path,
    output: Path,
    config: Annotated[ReviserConfig, cyclopts.Parameter(name="*")] = ReviserConfig(),
    *,
    bfloat16: bool = True,
) -> None:
    """Train the reviser on the data folder's drafts and corpus. Pass --no-bfloat16 on a CPU without it."""
    torch.manual_seed(config.seed)
    plan = plan_batches(data, config, T5Tokenizer(FLAN_T5.folder() / FLAN_T5.tokenizer_file))
    # The same activation as the base's, in one fused kernel.
    options: dict[str, Any] = {"dropout_rate": 0.0, "dense_act_fn": "gelu_pytorch_tanh", "attn_implementation": "eager"}
    model = T5ForConditionalGeneration.from_pretrained(FLAN_T5.folder(), **options)
    training.add_lora(model, ["q", "k", "v", "o", "wi_0", "wi_1", "wo"], config.rank)
    training.fit(
        model, plan, lambda batch: loss_of(model, batch), output, dataclasses.asdict(config), bfloat16=bfloat16
    )


if __name__ == "__main__":
    cyclopts.run(train)
