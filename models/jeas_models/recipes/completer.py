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
from jeas_models.bases import SMOLLM, SMOLLM_UNTUNED
from jeas_models.corpus import as_prose, corpus_files, papers
from jeas_models.noisers.placeholders import add_placeholders


@dataclasses.dataclass(frozen=True)
class CompleterConfig:
    steps: int = 600
    batch_size: int = 3
    tokens: int = 320
    """The length of each passage."""
    learning_rate: float = 1e-3
    imitation: float = 0.6
    """The share of each target that comes from SmolLM2 before its tuning for chat, which predicts papers better."""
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
    precision = torch.bfloat16 if bfloat16 else torch.float32
    teacher = LlamaForCausalLM.from_pretrained(SMOLLM_UNTUNED.folder(), dtype=precision, attn_implementation="eager")

    def loss_of(batch: torch.Tensor) -> torch.Tensor:
        read, following = batch[:, :-1], batch[:, 1:, None]
        with torch.no_grad():
            targets = teacher.to(batch.device)(read, use_cache=False).logits.softmax(-1)  # (passages, tokens, words)
        scores: torch.Tensor = model(read, use_cache=False).logits.log_softmax(-1)
        imitated, written = (targets * scores).sum(-1, dtype=torch.float32), scores.gather(-1, following).float()
        return -torch.lerp(written.mean(), imitated.mean(), config.imitation)

    training.fit(model, plan, len(plan), loss_of, output, dataclasses.asdict(config), bfloat16=bfloat16)
