"""Fuzz the LaTeX scanner with atheris: `python benchmarks/fuzz.py CORPUS -max_total_time=300 -timeout=2`."""

from __future__ import annotations

import sys

import atheris

with atheris.instrument_imports(include=["jeas"]):
    from jeas.text.document import Document
    from jeas.text.edits import source_edits
    from jeas.text.latex_commands import defined_macros
    from jeas.text.prose import apply_edits


def scan_and_edit(data: bytes) -> None:
    source = data.decode(errors="ignore")
    for sentence in Document(source, "latex", defined_macros(source)).sentences[:3]:
        prose = sentence.prose
        assert list(prose.starts) == sorted(prose.starts) and sentence.span.end <= len(source)
        for at, character in enumerate(sentence.text):
            assert not character.isalpha() or len(source[slice(*sentence.source_span(at, at + 1))]) == 1
        words = sentence.text.split(" ")
        for new in (["New", *words], [word for index, word in enumerate(words) if index % 2 or not word.isalpha()]):
            edited = apply_edits(source, source_edits(sentence, " ".join(new)) or [])
            assert all(edited.count(mark) == source.count(mark) for mark in "{}")


if __name__ == "__main__":
    atheris.Setup(sys.argv, scan_and_edit)
    atheris.Fuzz()
