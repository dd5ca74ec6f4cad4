"""Train the completer: a LoRA adapter on SmolLM2."""

from __future__ import annotations

import dataclasses
import itertools
import random
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import cyclopts
import tokenizers
import torch
from transformers import LlamaForCausalLM

from jeas.assist.notation import spell_unnumbered
from jeas.inference.completer import Completer
from jeas_models import training
from jeas_models.bases import SMOLLM
from jeas_models.corpus import as_prose, corpus_files, papers
from jeas_models.noisers.placeholders import add_placeholders


@dataclasses.dataclass(frozen=True)
class CompleterConfig:
    steps: int = 200
    batch_size: int = 4
    tokens: int = 320
    """The length of each passage."""
    learning_rate: float = 1e-3
    rank: int = 8
    seed: int = 0


def running_text(path: Path, length: int, tokenizer: tokenizers.Tokenizer, rng: random.Random) -> Iterator[list[int]]:
    """Endless passages of consecutive sentences; a short paper is followed by another."""
    everything, tokens = list(papers(path)), list[int]()
    while True:
        sentences = rng.choice(everything)
        first = rng.randrange(max(1, len(sentences) - 16))
        prose = (as_prose(sentence) for sentence in sentences[first : first + 16])
        text = " ".join(add_placeholders(s, rng) if s and rng.random() < 0.3 else s for s in prose)
        tokens += [Completer.START, *tokenizer.encode(spell_unnumbered(text), add_special_tokens=False).ids]
        if len(tokens) >= length:
            yield tokens[:length]
            tokens = []


def train(
    data: Path,
    output: Path,
    config: Annotated[CompleterConfig, cyclopts.Parameter(name="*")] = CompleterConfig(),
    *,
    bfloat16: bool = True,
) -> None:
    """Train the completer on the data folder's corpus, drawing on each of its files equally."""
    torch.manual_seed(config.seed)
    rng = random.Random(config.seed)
    tokenizer = tokenizers.Tokenizer.from_file(str(SMOLLM.folder() / SMOLLM.tokenizer_file))
    fields = itertools.cycle([running_text(path, config.tokens, tokenizer, rng) for path in corpus_files(data)])
    plan = [torch.tensor([next(next(fields)) for _ in range(config.batch_size)]) for _ in range(config.steps)]
    model = LlamaForCausalLM.from_pretrained(SMOLLM.folder(), dtype=torch.float32, attn_implementation="eager")
    training.add_lora(model, r".*_proj", config.rank)

    def loss_of(batch: torch.Tensor) -> torch.Tensor:
        loss: torch.Tensor = model(batch, labels=batch, use_cache=False).loss
        return loss

    training.fit(model, plan, len(plan), loss_of, output, dataclasses.asdict(config), bfloat16=bfloat16)
