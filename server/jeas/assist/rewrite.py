"""Rewrite a draft sentence as academic English."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from jeas.assist.checks.rules import with_right_articles
from jeas.assist.fill import with_gaps_filled
from jeas.assist.guard import refusal
from jeas.assist.liberties import WORDS_PER_GAP, liberties, newness_test
from jeas.assist.notation import revise_prompt, unspell
from jeas.inference.search import Search, Wishes
from jeas.text.document import Sentence
from jeas.text.edits import source_edits
from jeas.text.prose import GAP, WORD, Edit

if TYPE_CHECKING:
    from jeas.inference.reviser import Reviser

MOST_REWRITES = 3
MAX_SENTENCE_CHARACTERS = 700
MIN_WORDS = 3  # Fewer are a label or a table cell.
SEARCH = Search(width=4, max_tokens=0, margin=3.0, length_reward=0.6)
NEW_WORD_COST, LIBERTY_COST = 0.7, 1.0  # nats: during the search, and in the final ranking


class Rewrite(NamedTuple):
    text: str
    edits: list[Edit]


def wordings(draft: str, reviser: Reviser, search: Search = SEARCH) -> list[str]:
    """What the reviser makes of a draft and the guard lets through, best first. The draft may be among them."""
    if len(draft) > MAX_SENTENCE_CHARACTERS or len(WORD.findall(draft)) < MIN_WORDS:
        return []

    def accepts(answer: str) -> bool:
        candidate = unspell(answer, draft)
        return candidate is not None and refusal(draft, candidate) is None

    prompt = revise_prompt(draft)
    search = search._replace(max_tokens=len(reviser.tokenizer.encode(prompt)) * 3 // 2 + 10)
    wishes = Wishes(accepts, newness_test(draft), NEW_WORD_COST, WORDS_PER_GAP * draft.count(GAP))
    answers = [
        (text, score) for answer, score in reviser.answers(prompt, search, wishes) if (text := unspell(answer, draft))
    ]
    answers.sort(key=lambda answer: LIBERTY_COST * liberties(draft, answer[0]) - answer[1])
    return list(dict.fromkeys(with_right_articles(text) for text, _ in answers))


def wordings_for(sentence: Sentence, reviser: Reviser) -> list[str]:
    """As a last resort for a sentence with gaps, the draft with its gaps filled."""
    found = wordings(sentence.text, reviser)
    if GAP in sentence.text and not any(source_edits(sentence, text) for text in found):
        return [*filter(None, [with_gaps_filled(sentence.text, reviser)])]
    return found


def rewrites(sentence: Sentence, candidates: list[str]) -> list[Rewrite]:
    """The wordings that fit the sentence's markup; none if it is best left as it is."""
    found: list[Rewrite] = []
    for text in candidates:
        if len(found) == MOST_REWRITES or (text == sentence.text and not found):
            break
        if text != sentence.text and (edits := source_edits(sentence, text)):
            found.append(Rewrite(text, edits))
    return found
