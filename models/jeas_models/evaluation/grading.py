"""Compare JEAS's grader with the paper's model and with an n-gram regression."""

from __future__ import annotations

import json
import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch

from jeas.assist.grading.answers import Reader, words_of
from jeas.assist.grading.grader import Grader
from jeas.assist.grading.question import MARKS, PARTLY, RIGHT, WRONG, Example, Question, parse_question, read_question
from jeas.assist.grading.sheet import Sheet
from jeas.assist.grading.views import grams
from jeas.assist.models import load_encoder
from jeas_models import item_attention
from jeas_models.noisers.pseudo_negatives import pseudo_negatives
from jeas_models.pipeline.shards import json_lines

FOLDS, SHARES = 5, (0.1, 0.2, 0.3, 0.4, 0.5)
Marks = list[dict[str, str]]


class Tally:
    def __init__(self) -> None:
        self._counts = defaultdict[str, Counter[tuple[str, str]]](Counter)

    def add(self, method: str, examples: Sequence[Example], given: Marks) -> None:
        pairs = zip(examples, given, strict=True)
        self._counts[method].update(
            (mark, ours[item]) for example, ours in pairs for item, mark in example.marks.items()
        )

    def show(self) -> None:
        for method, counts in self._counts.items():
            crosses = sum(count * pair.count(WRONG) for pair, count in counts.items())
            wrong = 2 * counts[WRONG, WRONG] / crosses
            micro = sum(counts[mark, mark] for mark in MARKS) / counts.total()
            print(f"{method:36} micro F1 {100 * micro:.1f}   F1 of × {100 * wrong:.1f}   n={counts.total()}")


def _jeas(question: Question, train: Sequence[Example], test: Sequence[Example], read: Reader) -> Marks:
    marked = Grader(question, train, read).mark([example.text for example in test])
    return [{item: mark.mark for item, mark in marks.items()} for marks in marked]


def _regression(train: Sequence[Example], test: Sequence[Example], item: str) -> Marks:
    found = [grams(words := words_of(example.text), range(len(words))) for example in (*train, *test)]
    vocabulary = sorted(frozenset().union(*found[: len(train)]))
    features = torch.tensor([[1.0, *(gram in own for gram in vocabulary)] for own in found])
    marks = torch.tensor([MARKS.index(example.marks[item]) for example in train])
    weights = torch.zeros(features.shape[1], len(MARKS), requires_grad=True)
    optimizer = torch.optim.Adam([weights], lr=0.05)
    for _ in range(150):
        optimizer.zero_grad()
        loss = torch.nn.functional.cross_entropy(features[: len(train)] @ weights, marks, reduction="sum")
        (loss + weights[1:].square().sum() / 2).backward()
        optimizer.step()
    return [{item: MARKS[mark]} for mark in (features[len(train) :] @ weights).argmax(-1).tolist()]


def exercises(folder: Path) -> None:
    """The paper's 5-fold evaluation (3:1:1) on each subfolder's question.toml and fully marked answers.csv."""
    torch.set_num_threads(1)
    tally, read, rng = Tally(), Reader(load_encoder(lambda *_: None, True)), random.Random(0)
    for path in sorted(folder.glob("*/question.toml")):
        question = read_question(path)
        items = [item.id for item in question.items]
        answers = Sheet(path.with_name("answers.csv"), question, None, None)
        folds = [[row.example for row in answers.rows[fold::FOLDS]] for fold in range(FOLDS)]
        for fold in range(FOLDS):
            test, dev, *rest = folds[fold:] + folds[:fold]
            train = [example for part in rest for example in part]
            sets = [train + pseudo_negatives(question.references or train, round(s * len(train)), rng) for s in SHARES]
            plain, *mixed = (item_attention.train(examples, dev, items) for examples in (train, *sets))
            tally.add("the paper's model", test, item_attention.predict(plain[0], test))
            tally.add(
                "  with pseudo-negatives", test, item_attention.predict(max(mixed, key=lambda run: run[1])[0], test)
            )
            tally.add("JEAS", test, _jeas(question, train, test, read))
    tally.show()


def beetle(path: Path) -> None:
    """Beetle's unseen answers. Each question is one item: correct is ○, partly correct △, and the rest ×."""
    torch.set_num_threads(1)
    by_question = defaultdict[str, list[dict[str, Any]]](list)
    for _, row in json_lines(path):
        by_question[row["question_id"]].append(row)
    tally, read = Tally(), Reader(load_encoder(lambda *_: None, True))
    for rows in by_question.values():
        fields = {key: json.dumps(rows[0][key], ensure_ascii=False) for key in ("question", "references")}
        question = parse_question(
            'prompt = {question}\nreferences = {references}\n[[items]]\nid = "a"\ndescription = "-"'.format(**fields)
        )
        train, test = list[Example](), list[Example]()
        for row in rows:
            mark = RIGHT if row["label"] == "correct" else PARTLY if row["label"].startswith("partial") else WRONG
            (train if row["split"] == "train" else test).append(
                Example(row["answer"] if words_of(row["answer"]) else "none", {"a": mark}, {})
            )
        random.Random(0).shuffle(train)
        model, _ = item_attention.train(train[len(train) // 4 :], train[: len(train) // 4], ["a"])
        tally.add("the paper's model", test, item_attention.predict(model, test))
        tally.add("n-gram regression", test, _regression(train, test, "a"))
        tally.add("JEAS", test, _jeas(question, train, test, read))
    tally.show()
