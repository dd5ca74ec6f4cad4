"""Train the scoring model: a LoRA adapter and heads on roberta-base."""

from __future__ import annotations

import dataclasses
import functools
import itertools
import random
from pathlib import Path
from typing import Annotated, NamedTuple

import cyclopts
import tokenizers
import torch
from torch.nn import functional

from jeas.assist.repairs import ITEMS, REPAIRS, Token, render
from jeas_models import training
from jeas_models.bases import ROBERTA
from jeas_models.checker_data import TAGGER, pseudo_negatives, real_drafts
from jeas_models.corpus import passages
from jeas_models.noisers.slips import Word
from jeas_models.scorer import Scorer
from jeas_models.training import IGNORED

PAD, MASK, RIGHT = 1, 50264, -1


@dataclasses.dataclass(frozen=True)
class CheckerConfig:
    sentences: int = 84_000
    """Corpus sentences to spoil, or to leave clean."""
    masked_sentences: int = 13_000
    """Corpus sentences for the masked-word loss, which keeps the encoder able to fill gaps and rank fixes."""
    batch_size: int = 32
    learning_rate: float = 8e-4
    rank: int = 24
    seed: int = 0


class Example(NamedTuple):
    """For each token: the item that it fails (or RIGHT), its repair, and the token that a mask hides."""

    tokens: list[int]
    items: list[int]
    repairs: list[int]
    hidden: list[int]


def judged(words: list[Word], tokenizer: tokenizers.Tokenizer) -> Example:
    text, starts = render([Token(word.text, word.is_spaced) for word in words])
    encoding = tokenizer.encode(text)
    example = Example(encoding.ids, *([IGNORED] * len(encoding) for _ in range(3)))
    for word, start in zip(words, starts, strict=True):
        at = encoding.char_to_token(start) or 0
        if word.fault:
            example.items[at], example.repairs[at] = ITEMS.index(word.fault[0]), REPAIRS.index(word.fault[1])
        elif word.is_judged and example.items[at] == IGNORED:
            example.items[at] = RIGHT
    return example


def masked(sentence: str, tokenizer: tokenizers.Tokenizer, rng: random.Random) -> Example:
    tokens = tokenizer.encode(sentence).ids
    example = Example(tokens, *([IGNORED] * len(tokens) for _ in range(3)))
    for at in rng.sample(range(1, len(tokens) - 1), max(1, len(tokens) // 7)):
        example.hidden[at], tokens[at] = tokens[at], MASK
    return example


def plan_batches(data: Path, config: CheckerConfig, tagger: str) -> list[list[Example]]:
    rng = random.Random(config.seed)
    tokenizer = tokenizers.Tokenizer.from_file(str(ROBERTA.folder() / ROBERTA.tokenizer_file))
    spoiled = itertools.chain(pseudo_negatives(data, config.sentences, tagger, rng), real_drafts(data, tagger))
    examples = [judged(words, tokenizer) for words in spoiled]
    published = itertools.islice(passages(data, rng, max_words=32), config.masked_sentences)
    examples += [masked(sentence, tokenizer, rng) for _, sentence in published if sentence.isascii()]
    batches = training.batches_by_length(examples, config.batch_size, lambda example: len(example.tokens), rng)
    return rng.sample(batches, len(batches))


def padded(batch: list[Example]) -> list[torch.Tensor]:
    tokens, *labels = zip(*batch, strict=True)
    return [training.pad(tokens, PAD), *(training.pad(rows, IGNORED) for rows in labels)]


def loss_of(model: Scorer, batch: list[torch.Tensor]) -> torch.Tensor:
    """Summed over words, so that a word of a short sentence counts no more than any other."""
    tokens, items, repairs, hidden = batch
    states = model.roberta(tokens, attention_mask=tokens != PAD).last_hidden_state  # (batch, tokens, width)
    is_judged, is_masked = items != IGNORED, hidden != IGNORED
    item_logits, repair_logits = model.judge(states[is_judged])
    failed = (items[is_judged, None] == torch.arange(len(ITEMS), device=items.device)).float()
    loss = functional.binary_cross_entropy_with_logits(item_logits, failed, reduction="sum")
    loss += 0.5 * functional.cross_entropy(repair_logits, repairs[is_judged], reduction="sum")
    loss += 0.6 * functional.cross_entropy(model.lm_head(states[is_masked]).float(), hidden[is_masked], reduction="sum")
    return loss / (24 * len(tokens))


def train(
    data: Path,
    output: Path,
    config: Annotated[CheckerConfig, cyclopts.Parameter(name="*")] = CheckerConfig(),
    *,
    tagger: str = TAGGER,
    bfloat16: bool = True,
) -> None:
    """Train the scoring model. `tagger` is a spaCy pipeline, by name or path, that tells the noisers word classes."""
    torch.manual_seed(config.seed)
    plan = plan_batches(data, config, tagger)
    model = Scorer.from_pretrained(ROBERTA.folder(), attn_implementation="eager")
    model.train(False)  # One pass over the data needs no dropout.
    training.add_lora(model, r"roberta\.encoder\..*\.(query|key|value|dense)", config.rank)
    for head in (model.rubric_hidden, model.rubric_items, model.rubric_repairs):
        head.requires_grad_()
    torch.nn.init.constant_(model.rubric_items.bias, -5.0)  # Most words are right.
    loss, record = functools.partial(loss_of, model), dataclasses.asdict(config)
    training.fit(model, map(padded, plan), len(plan), loss, output, record, bfloat16=bfloat16)
