"""What the recipes that turn one text into another share: their batches, and T5 ready for training."""

from __future__ import annotations

import math
import random
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import torch
from torch.nn import functional
from transformers import T5ForConditionalGeneration

from jeas.inference.t5_tokenizer import START
from jeas_models import training
from jeas_models.pipeline.shards import chunks

_BATCHES_PER_WINDOW = 100
_ROWS_OF_LOGITS = 192
_LORA_LAYERS = ["q", "k", "v", "o", "wi_0", "wi_1", "wo"]


class Example(NamedTuple):
    prompt: str
    answer: str


class Batch(NamedTuple):
    prompts: torch.Tensor  # (examples, tokens), padded with START
    answers: torch.Tensor  # (examples, tokens), padded with IGNORED


def batches(
    examples: Iterable[Example], size: int, encode: Callable[[str], list[int]], rng: random.Random
) -> Iterator[Batch]:
    """Batches of like length in random order, holding only a window of the examples in memory."""
    for window in chunks(((encode(p), encode(a)) for p, a in examples), size * _BATCHES_PER_WINDOW):
        groups = training.batches_by_length(window, size, _shape, rng)
        for group in rng.sample(groups, len(groups)):
            prompts, answers = zip(*group, strict=True)
            yield Batch(training.pad(prompts, START), training.pad(answers, training.IGNORED))


def _shape(pair: tuple[list[int], list[int]]) -> tuple[bool, int, int]:
    """Short answers, such as fills, go together."""
    prompt, answer = map(len, pair)
    return 3 * answer > prompt, prompt // 5, answer if prompt // 5 % 2 else -answer


def load_t5(checkpoint: Path, adapter: Path | None) -> Any:
    # The same activation as the base's, in one fused kernel.
    options = {"dropout_rate": 0.0, "dense_act_fn": "gelu_pytorch_tanh", "attn_implementation": "eager"}
    return training.load_with_adapter(T5ForConditionalGeneration, checkpoint, adapter, **options)


def t5_to_train(checkpoint: Path, rank: int, adapter: Path | None = None) -> Any:
    """With a new adapter of this rank, or with `adapter` to go on from."""
    model = load_t5(checkpoint, adapter)
    if not adapter:
        training.add_lora(model, _LORA_LAYERS, rank)
    return model


def t5_loss(model: T5ForConditionalGeneration, batch: Batch) -> torch.Tensor:
    prompts, answers = batch
    is_read, is_scored = prompts != START, answers != training.IGNORED
    memory = model.encoder(prompts, attention_mask=is_read).last_hidden_state
    given = {"encoder_hidden_states": memory, "encoder_attention_mask": is_read, "use_cache": False}
    states = model.decoder(model.prepare_decoder_input_ids_from_labels(answers), **given).last_hidden_state
    # In pieces: a whole batch's logits are so large that allocating them takes a quarter of a step on a CPU.
    pieces = zip(states[is_scored].split(_ROWS_OF_LOGITS), answers[is_scored].split(_ROWS_OF_LOGITS), strict=True)
    losses = [functional.cross_entropy(model.lm_head(rows), wanted, reduction="none") for rows, wanted in pieces]
    # A fill is a few tokens, so at full weight each would count for many of a sentence's.
    return torch.cat(losses).mean() * min(1.0, math.sqrt(answers.shape[1] / 20))
