"""Fit how far the completer should lean towards a project's own n-grams, on a folder of LaTeX papers."""

from __future__ import annotations

import random
from pathlib import Path

import numpy as np
import torch

from jeas.assist.complete import ORDERS
from jeas.assist.models import load_suggester
from jeas.assist.project import Workspace
from jeas.text.latex_commands import Macros

CONTEXT_SENTENCES, RIVALS = 16, 200


def fit(papers: Path, passages: int = 45) -> None:
    """Prints the values for `HABIT_WEIGHTS` and `MODEL_WEIGHT`."""
    suggester, rng = load_suggester(lambda *_: None, True), random.Random(0)
    sources = (path.read_text(encoding="utf-8") for path in sorted(papers.rglob("*.tex")))
    documents = [Workspace().project(None, text, "latex", Macros()).document.texts for text in sources]
    places = [(sentences, at) for sentences in documents for at in range(len(sentences))]
    rows = []
    for sentences, at in rng.sample(places, passages):
        sequence = suggester.context(sentences[max(0, at - CONTEXT_SENTENCES) : at])
        for end in range(at, min(at + 3, len(sentences))):
            habits = suggester.habits(sentences[:end])
            for token in suggester.context([sentences[end]])[1:]:
                scores = suggester.completer.next_token(sequence)
                features = np.zeros((len(scores), 2 * ORDERS + 1), np.float32)
                features[:, -1] = scores
                for order, (tokens, shares) in enumerate(habits.followers(sequence)):
                    features[tokens, 2 * order], features[tokens, 2 * order + 1] = 1, shares
                # The softmax runs over the true token and its likeliest rivals.
                rivals = np.argpartition(scores + 2 * features[:, :-1].sum(axis=1), -RIVALS)[-RIVALS:]
                if token in rivals:
                    rows.append(features[[token, *rivals[rivals != token]]])
                sequence = (*sequence, token)
    data, weights = torch.tensor(np.stack(rows)), torch.tensor([0.0] * 2 * ORDERS + [1.0], requires_grad=True)
    optimizer = torch.optim.Adam([weights], lr=0.05)
    for step in range(300):
        loss = -(data @ weights).log_softmax(-1)[:, 0].mean()
        optimizer.zero_grad()
        (loss + 3e-4 * weights[:-1].square().sum()).backward()
        optimizer.step()
        if step in (0, 299):
            print(f"loss {loss.item():.3f} nats a token over {len(rows)} tokens")
    rounded = [round(weight, 2) for weight in weights.tolist()]
    print("habit weights", [rounded[at : at + 2] for at in range(0, 2 * ORDERS, 2)], "model weight", rounded[-1])
