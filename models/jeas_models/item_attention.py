"""The model of Kikuchi et al. (2021): a shared BiLSTM, then attention and a three-way mark for each item."""

from __future__ import annotations

import copy
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import nn

from jeas.assist.grading.answers import locate, words_of
from jeas.assist.grading.question import MARKS, Example
from jeas_models import training

WIDTH, EPOCHS, BATCH_SIZE, LEARNING_RATE = 64, 50, 16, 1e-3
PAD, UNKNOWN = 0, 1


class Batch(NamedTuple):
    words: torch.Tensor  # (answers, words)
    marks: torch.Tensor  # (answers, items)
    evidence: torch.Tensor  # (answers, items, words): 1/k on each of k words of evidence


class ItemAttention(nn.Module):
    def __init__(self, vocabulary: list[str], items: list[str]) -> None:
        super().__init__()
        self.ids, self.items = {word: at for at, word in enumerate(vocabulary, 2)}, items
        self.embedding = nn.Embedding(len(vocabulary) + 2, WIDTH, padding_idx=PAD)
        self.forwards, self.backwards = (nn.LSTM(WIDTH, WIDTH, batch_first=True) for _ in range(2))
        self.m, self.v, self.w = (
            nn.Parameter(torch.randn(len(items), WIDTH, size) * WIDTH**-0.5) for size in (WIDTH, 1, len(MARKS))
        )
        self.b = nn.Parameter(torch.zeros(len(items), len(MARKS)))

    def batch(self, examples: Sequence[Example]) -> Batch:
        texts = [words_of(example.text) or ("",) for example in examples]
        words = training.pad([[self.ids.get(word, UNKNOWN) for word in text] for text in texts], PAD)
        evidence = torch.zeros(len(texts), len(self.items), words.shape[1])
        for row, (example, text) in enumerate(zip(examples, texts, strict=True)):
            for column, item in enumerate(self.items):
                if found := locate(text, example.evidence.get(item, "")):
                    evidence[row, column, found] = 1 / len(found)
        return Batch(
            words, torch.tensor([[MARKS.index(e.marks[item]) for item in self.items] for e in examples]), evidence
        )

    def forward(self, words: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """Logits (answers, items, marks), and attention (answers, items, words)."""
        x, is_word = self.embedding(words), words != PAD
        # Each answer backwards, with its padding still at the end.
        places = (is_word.sum(1, keepdim=True) - 1 - torch.arange(words.shape[1])) % words.shape[1]
        mirror = places[..., None].expand_as(x)
        states = self.forwards(x)[0] + self.backwards(x.gather(1, mirror))[0].gather(1, mirror)
        scores = torch.einsum("awd,id->aiw", states, (self.m @ self.v)[..., 0]).tanh()
        attention = scores.masked_fill(~is_word[:, None], -torch.inf).softmax(-1)
        return torch.einsum("aid,idm->aim", attention @ states, self.w) + self.b, attention


def train(examples: Sequence[Example], dev: Sequence[Example], items: list[str]) -> tuple[ItemAttention, float]:
    """The model after the epoch that marks `dev` best, and its accuracy there."""
    torch.manual_seed(0)
    model = ItemAttention(sorted({word for example in examples for word in words_of(example.text)}), items)
    optimizer = torch.optim.Adam(model.parameters(), lr=LEARNING_RATE, fused=True)
    everything, held_out, best = model.batch(examples), model.batch(dev), (model, -1.0)
    for _ in range(EPOCHS):
        for rows in torch.randperm(len(examples)).split(BATCH_SIZE):
            logits, attention = model(everything.words[rows])
            loss = nn.functional.cross_entropy(logits.transpose(1, 2), everything.marks[rows], reduction="sum")
            loss += (attention - everything.evidence[rows]).square().sum()
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
        with torch.no_grad():
            accuracy = (model(held_out.words)[0].argmax(-1) == held_out.marks).float().mean().item()
        if accuracy > best[1]:
            best = copy.deepcopy(model), accuracy
    return best


@torch.no_grad()
def predict(model: ItemAttention, examples: Sequence[Example]) -> list[dict[str, str]]:
    rows = model(model.batch(examples).words)[0].argmax(-1).tolist()
    return [{item: MARKS[mark] for item, mark in zip(model.items, row, strict=True)} for row in rows]
