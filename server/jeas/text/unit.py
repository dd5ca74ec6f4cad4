"""Collect the prose of one paragraph, heading, caption, item or cell, whatever its markup."""

from __future__ import annotations

import re

from jeas.text.prose import CITATION, GAP, GAP_SOURCE, NOUN, Prose
from jeas.text.sentences import JAPANESE, split_sentences

URL = r"(?:https?://|ftp://|www\.|doi:)[^\s<>{}\u3000-\uffff]*[^\s<>{}.,;:!?)\]'\"\u3000-\uffff]"
_PIECE = re.compile(
    rf"(?P<gap>{GAP_SOURCE})"
    rf"|(?P<noun>{URL}|(?<![\w.+-])[\w.+-]{{1,64}}@[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)+)"
    r"|(?P<citation>\[\d+(?:[,–-] ?\d+)*\])"
    r"|(?P<space>\s+)"
    r"|(?P<invisible>[\ufeff\u00ad\u200b]+)"
    r"|(?P<typographic>[‘’“”])"
)
_TYPOGRAPHIC = str.maketrans("‘’“”", "''\"\"")
HALF_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}

_SPELLABLE = rf"A-Za-z0-9 !\"#$%&'()*+,\-./:;=?@\[\]–—{CITATION}{GAP}"
_FOREIGN = rf"(?:[^{_SPELLABLE}{JAPANESE}]|(?<![A-Za-z0-9])X\d+)"  # "X1" is how models spell a placeholder.
_OPAQUE_WORD = re.compile(
    rf"(?<![A-Za-z0-9])[A-Za-z0-9]*?{_FOREIGN}(?:[A-Za-z0-9]|{_FOREIGN})*"
    rf"|[{JAPANESE}]+"
    r"|(?<![\w./-])[A-Za-z0-9./-]*[A-Za-z0-9]\.(?:txt|csv|json|py|tex|md|pdf|com|org|net|html|xml|toml|ya?ml)\b"
)


class Unit:
    def __init__(self, source: str) -> None:
        self._source = source
        self._characters: list[str] = []
        self._starts: list[int] = []
        self._ends: list[int] = []

    def put(self, character: str, start: int, end: int) -> None:
        """Add one character of prose that was written as `source[start:end]`."""
        if character == " " and self._characters[-1:] in ([], [" "]):
            if self._ends[-1:] == [start]:
                self._ends[-1] = end
            return
        self._characters.append(character)
        self._starts.append(start)
        self._ends.append(end)

    def write(self, start: int, end: int) -> None:
        """Add a stretch of source that holds no markup."""
        for piece in _PIECE.finditer(self._source, start, end):
            self._copy(start, piece.start())
            start = piece.end()
            match piece.lastgroup:
                case "typographic":
                    self.put(piece[0].translate(_TYPOGRAPHIC), *piece.span())
                case "invisible":
                    pass
                case kind:
                    self.put({"gap": GAP, "noun": NOUN, "citation": CITATION}.get(kind or "", " "), *piece.span())
        self._copy(start, end)

    def _copy(self, start: int, end: int) -> None:
        self._characters += self._source[start:end].replace(GAP, NOUN).replace(CITATION, NOUN)
        self._starts += range(start, end)
        self._ends += range(start + 1, end + 1)

    @property
    def text(self) -> str:
        return "".join(self._characters)

    def sentences(self) -> list[Prose]:
        whole = Prose.of(self.text, self._starts, self._ends)
        return [_hide_opaque_words(whole[start:end]) for start, end in split_sentences(whole.text)]


def _hide_opaque_words(prose: Prose) -> Prose:
    prose = Prose(prose.text.translate(HALF_WIDTH), prose.starts, prose.ends)
    text, done = "", 0
    starts: list[int] = []
    ends: list[int] = []
    for word in _OPAQUE_WORD.finditer(prose.text):
        start, end = word.span()
        text += prose.text[done:start] + NOUN
        starts += prose.starts[done : start + 1]
        ends += [*prose.ends[done:start], prose.ends[end - 1]]
        done = end
    rest = prose[done:]
    return Prose.of(text + rest.text, (*starts, *rest.starts), (*ends, *rest.ends))
