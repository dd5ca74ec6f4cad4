"""Table 1 of Ito et al. 2019: which crowd workers' drafts are fit to keep."""

from __future__ import annotations

import json
import re
import unicodedata
from pathlib import Path
from typing import Any, NamedTuple

from rapidfuzz.distance import Levenshtein

from jeas.assist.lexicon import lexicon
from jeas.errors import JeasError
from jeas.text.prose import GAP_SOURCE, WORD
from jeas.text.sentences import JAPANESE
from jeas_models.pipeline.shards import json_lines

_LEAST_SECONDS, _FEW_WORDS = 120, 3
_COPYING_PENALTIES = {10: 3.0, 20: 1.0, 30: 0.5}  # By edit distance, in characters, from a machine translation.


class Answer(NamedTuple):
    draft: str
    machine: list[str]  # Machine translations of the sentence that was set.


class Verdict(NamedTuple):
    accepted: bool
    score: float | None  # None: refused outright.
    reasons: list[str]


def _is_english(draft: str) -> bool:
    """Most of its words are in the lexicon. A language detector is a guess on one short, misspelled sentence."""
    words = WORD.findall(re.sub(GAP_SOURCE, " ", draft))
    return 2 * sum(map(lexicon().knows, words)) > len(words)


def judge(seconds: float, answers: list[Answer]) -> Verdict:
    drafts = [" ".join(unicodedata.normalize("NFKC", answer.draft).split()) for answer in answers]
    words = [draft.lower().rstrip(".?").split() for draft in drafts]
    is_short = [len(each) <= _FEW_WORDS for each in words]
    is_ended, is_english = [draft.endswith((".", "?")) for draft in drafts], list(map(_is_english, drafts))
    refusals = {
        "it took two minutes or less": seconds <= _LEAST_SECONDS,
        "every answer has three words or fewer": all(is_short),
        "no answer ends in . or ?": not any(is_ended),
        "two answers are the same": len(set(drafts)) < len(drafts),
        "an answer holds Japanese": any(re.search(f"[{JAPANESE}]", draft) for draft in drafts),
        "no answer is English": not any(is_english),
    }
    if any(refusals.values()):
        return Verdict(False, None, [reason for reason, holds in refusals.items() if holds])
    points = {
        "an answer has three words or fewer": -2.0 * any(is_short),
        "an answer has three different words or fewer": -2.0 * any(len(set(each)) <= _FEW_WORDS for each in words),
        "every answer ends in . or ?": all(is_ended),
        "a gap was used": any(re.search(GAP_SOURCE, draft) for draft in drafts),
        "every answer is English": all(is_english),
    }
    for number, (draft, answer) in enumerate(zip(drafts, answers, strict=True), 1):
        distances = [Levenshtein.distance(draft, translation) for translation in answer.machine]
        penalties = [cost for reach, cost in _COPYING_PENALTIES.items() if any(d <= reach for d in distances)]
        points[f"answer {number} is close to a machine translation"] = -max(penalties, default=0)
    score = float(sum(points.values()))
    return Verdict(score >= 0, score, [f"{value:+g}: {reason}" for reason, value in points.items() if value])


def _answer(entry: Any) -> Answer | None:
    match entry:
        case {"draft": str(draft), "machine": [*machine]} if all(isinstance(text, str) for text in machine):
            return Answer(draft, machine)
        case {"draft": str(draft)} if "machine" not in entry:
            return Answer(draft, [])
    return None


def screen(submissions: Path) -> None:
    """Print each worker's submission again, with "accepted", "score" and "reasons".

    Parameters
    ----------
    submissions
        JSON Lines of "seconds" and "answers". An answer has a "draft", and may list "machine" translations.
    """
    for number, row in json_lines(submissions):
        match row:
            case {"seconds": int(seconds) | float(seconds), "answers": [*entries]} if all(map(_answer, entries)):
                print(json.dumps(row | judge(seconds, [*filter(None, map(_answer, entries))])._asdict()))
            case _:
                raise JeasError(f'{submissions}:{number}: expected "seconds", and "answers" that each have a "draft"')
