"""A project's own terms: rare words that it keeps using. A rewrite neither respells nor replaces them."""

from __future__ import annotations

import re
from collections.abc import Callable

from jeas.assist.checks.usage import is_listed, stem
from jeas.assist.lexicon import lexicon
from jeas.assist.liberties import root
from jeas.assist.project import Project
from jeas.assist.settings import Settings
from jeas.text.document import Document
from jeas.text.prose import NOUN, PLACEHOLDER, WORD

_LEAST_USES = 3
_RARE = 300  # Occurrences in the lexicon's corpus; about one in 40,000 words.


def _uses(term: str, document: Document) -> int:
    """Of a stem. Searching for the few that are asked about is quicker than counting every word after each edit."""
    if "uses" not in document.derived:
        document.derived["uses"] = " ".join(document.texts).lower(), {}
    prose, counts = document.derived["uses"]
    if term not in counts:
        counts[term] = len(re.findall(rf"{term}(?<![a-z]{term})s?(?:'s)?(?!'?[a-z])", prose))
    return int(counts[term])


def terms_in(text: str, project: Project, settings: Settings) -> frozenset[str]:
    """Those of one sentence, with the words of the writer's dictionary."""

    def is_term(word: str) -> bool:
        if is_listed(word, settings.dictionary):
            return True
        if len(word) < 4 or max(lexicon().count(word), lexicon().count(stem(word))) > _RARE:
            return False
        is_habitual_slip = not lexicon().knows(word) and len(word) > 5 and lexicon().is_near_miss(word)
        uses = sum(_uses(stem(word), document) for document in (project.document, *project.others))
        return uses >= _LEAST_USES and not is_habitual_slip

    return frozenset(filter(is_term, WORD.findall(text)))


def keeps_terms(candidate: str, terms: frozenset[str]) -> bool:
    """A word of the lexicon may change its form; an unknown one only its number."""
    words = WORD.findall(candidate.lower())
    stems, roots = set(map(stem, words)), set(map(root, words))
    return all(stem(term) in stems or (lexicon().knows(term) and root(term.lower()) in roots) for term in terms)


def hide_terms(text: str, terms: frozenset[str]) -> tuple[str, Callable[[str], str]]:
    """The text with a placeholder for each term, and a function that puts them back into a rewrite of it."""
    pieces = re.split(f"({WORD.pattern}|{PLACEHOLDER.pattern})", text)
    hidden = [piece for piece in pieces if piece in terms or PLACEHOLDER.match(piece)]

    def reveal(rewritten: str) -> str:
        originals = iter(hidden)
        return PLACEHOLDER.sub(lambda _: next(originals), rewritten)

    return "".join(NOUN if piece in terms else piece for piece in pieces), reveal
