"""Rewrite a draft sentence as academic English."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal, NamedTuple

from jeas.assist.checks.rules import with_right_articles
from jeas.assist.checks.suspects import doubts
from jeas.assist.consensus import by_consensus
from jeas.assist.fill import with_gaps_filled
from jeas.assist.guard import refusal
from jeas.assist.lexicon import lexicon, without_typos
from jeas.assist.liberties import WORDS_PER_GAP, liberties, newness_test
from jeas.assist.notation import revise_prompt, spell, unspell
from jeas.assist.project import Project
from jeas.assist.settings import Settings
from jeas.assist.terms import hide_terms, keeps_terms, terms_in
from jeas.inference.search import Search, Wishes
from jeas.text.document import Sentence
from jeas.text.edits import source_edits
from jeas.text.prose import GAP, WORD, Edit

if TYPE_CHECKING:
    from jeas.inference.encoder import Encoder
    from jeas.inference.reviser import Reviser

MOST_REWRITES = 3
MAX_SENTENCE_CHARACTERS = 700
MIN_WORDS = 3  # Fewer are a label or a table cell.
_HEADING_WORDS, _SEVERAL_OBJECTIONS = 7, 2
_FAINT_DOUBT, _CLEAR_DOUBT, _MEAN_DOUBT_TO_REWORD = 0.2, 0.5, 0.06
SEARCH = Search(width=6, max_tokens=0, margin=3.0, length_reward=0.4)
# All in nats.
NEW_WORD_COST, TIMID_NEW_WORD_COST = 0.4, 4.0
LIBERTY_COST = 1.0
LEAST_OBJECTION = 2.0


class Draft(NamedTuple):
    """All that a sentence's wordings depend on."""

    text: str
    terms: frozenset[str] = frozenset()
    is_singled_out: bool = True  # Whether the writer asked about this very sentence, not a whole passage.

    @classmethod
    def of(cls, project: Project, settings: Settings, sentence: Sentence, *, is_singled_out: bool) -> Draft:
        return cls(sentence.text, terms_in(sentence.text, project, settings), is_singled_out)

    @property
    def may_be_fine(self) -> bool:
        """Then the encoder is needed too, for a second opinion."""
        return not self.is_singled_out and GAP not in self.text

    @property
    def prompt(self) -> str:
        return revise_prompt(self.text, self.terms)


class Rewrite(NamedTuple):
    text: str
    edits: list[Edit]


def _licence(draft: Draft, reviser: Reviser, encoder: Encoder | None) -> Literal["leave", "mend", "reword"]:
    """Almost any sentence could be put another way, so one in a passage is revised only if both models find fault."""
    if len(draft.text) > MAX_SENTENCE_CHARACTERS or (words := len(WORD.findall(draft.text))) < MIN_WORDS:
        return "leave"
    if not draft.may_be_fine:
        return "reword"
    if not encoder or (words < _HEADING_WORDS and draft.text[-1] not in ".?!"):
        return "leave"
    scores = [score * (word not in draft.terms) for word, score in doubts(draft.text, encoder)]
    if max(scores) < _FAINT_DOUBT:
        return "leave"
    objections = reviser.objections(draft.prompt, spell(draft.text), LEAST_OBJECTION)
    if max(scores) < _CLEAR_DOUBT:
        return "mend" if objections >= _SEVERAL_OBJECTIONS else "leave"
    is_rough = objections >= _SEVERAL_OBJECTIONS and sum(scores) > _MEAN_DOUBT_TO_REWORD * len(scores)
    return "reword" if is_rough else "mend" if objections else "leave"


def scored_wordings(draft: Draft, reviser: Reviser, search: Search, new_word_cost: float) -> dict[str, float]:
    text, prompt = draft.text, draft.prompt

    def accepts(answer: str) -> bool:
        candidate = unspell(answer, text)
        return candidate is not None and refusal(text, candidate) is None and keeps_terms(candidate, draft.terms)

    search = search._replace(max_tokens=len(reviser.tokenizer.encode(prompt)) * 3 // 2 + 10)
    wishes = Wishes(accepts, newness_test(text), new_word_cost, WORDS_PER_GAP * text.count(GAP))
    return {unspell(answer, text) or text: score for answer, score in reversed(reviser.answers(prompt, search, wishes))}


def less_liberties(draft: Draft, scores: dict[str, float]) -> dict[str, float]:
    return {text: score - LIBERTY_COST * liberties(draft.text, text) for text, score in scores.items()}


def timid_wordings(draft: Draft, reviser: Reviser) -> dict[str, float]:
    """For a light mending, and for when the guard refused all that the reviser first thought of."""
    hidden, reveal = hide_terms(draft.text, draft.terms)
    found = scored_wordings(Draft(hidden), reviser, SEARCH, TIMID_NEW_WORD_COST)
    return {reveal(text): score for text, score in found.items() if refusal(draft.text, reveal(text)) is None}


def wordings(draft: Draft, reviser: Reviser, encoder: Encoder | None = None) -> list[str]:
    """What the reviser makes of a draft and the guard lets through, best first. The draft may be among them."""
    if (licence := _licence(draft, reviser, encoder)) == "leave":
        return []
    found = scored_wordings(draft, reviser, SEARCH, NEW_WORD_COST) if licence == "reword" else {}
    found = found or timid_wordings(draft, reviser)
    ranked = list(dict.fromkeys(map(with_right_articles, by_consensus(less_liberties(draft, found)))))
    # A mild objection that only other content words would meet is a matter of taste, or of the field's idiom.
    return [text for text in ranked if licence == "reword" or not liberties(draft.text, text)]


def wordings_for(sentence: Sentence, draft: Draft, reviser: Reviser, encoder: Encoder | None) -> list[str]:
    """As a last resort, the draft with its gaps filled and its plain typos mended."""
    found = wordings(draft, reviser, encoder)
    if not draft.may_be_fine and all(source_edits(sentence, text) is None for text in found):
        typos = {word for word in WORD.findall(draft.text) if len(word) > 5 and word.islower()} - draft.terms
        mended = without_typos(draft.text, lambda word: word in typos and lexicon().is_near_miss(word))
        texts = (mended, draft.text) if refusal(draft.text, mended.replace(GAP, "_")) is None else (draft.text,)
        filled = (with_gaps_filled(text, reviser) for text in texts)
        return next(([text] for text in filled if text and source_edits(sentence, text)), [])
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
