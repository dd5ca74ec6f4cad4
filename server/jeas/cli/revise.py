"""`jeas revise`: rewrite sentences, and show or write the result."""

from __future__ import annotations

from pathlib import Path

from rich.text import Text

from jeas.assist.models import load_encoder, load_reviser
from jeas.assist.rewrite import MAX_SENTENCE_CHARACTERS, Draft, rewrites, wordings_for
from jeas.cli.terminal import FAILURE, STDIN, Consent, Manuscript, Reader, complain, err, load, out, printable
from jeas.errors import JeasError
from jeas.text.document import Language, Sentence
from jeas.text.edits import changes
from jeas.text.prose import Edit


def word_diff(sentence: Sentence, new: str) -> Text:
    """In colour, or in the brackets of `git diff --word-diff` where there is none."""
    marks = ("{}", "{}") if out.color_system and not out.no_color else ("[-{}-]", "{{+{}+}}")
    diff, done = Text(), 0
    for start, end, text in changes(sentence.text, new):
        if sentence.text[start:end].startswith(" ") and text.startswith(" "):
            start, text = start + 1, text[1:]
        if sentence.text[start:end].endswith(" ") and text.endswith(" "):
            end, text = end - 1, text[:-1]
        diff += printable(sentence.readable(done, start))
        for mark, words, style in zip(
            marks, (sentence.readable(start, end), text), ("red strike", "bold green"), strict=True
        ):
            diff += printable(mark.format(words) if words else "", style)
        done = end
    return diff + printable(sentence.readable(done, len(sentence.text)))


def _revise(manuscript: Manuscript, everything: bool, consent: Consent | None) -> None:
    sentences = [s for s in manuscript.project.document.sentences if everything or s.gaps()]
    edits, changed = list[Edit](), 0
    manuscript.name_oversized(sentences, MAX_SENTENCE_CHARACTERS, "it is not reworded")
    console = err if consent and manuscript.path == STDIN else out
    for sentence in sentences:
        reviser = load(load_reviser, manuscript.settings.may_download)
        draft = Draft.of(manuscript.project, manuscript.settings, sentence, is_singled_out=len(sentences) == 1)
        encoder = load(load_encoder, manuscript.settings.may_download) if draft.may_be_fine else None
        if best := next(iter(rewrites(sentence, wordings_for(sentence, draft, reviser, encoder))), None):
            console.print(printable(manuscript.place(sentence), "cyan"), word_diff(sentence, best.text), "", sep="\n")
            if not consent or consent.given():
                edits, changed = edits + best.edits, changed + 1
            elif consent.has_quit:
                break
        elif sentence.gaps():
            complain(f"{manuscript.place(sentence)}: found no safe way to fill this gap")
    if consent:
        manuscript.save(edits, f"{changed} revised sentence{'s' * (changed != 1)}")
    if not sentences:
        why = "no English sentences" if everything else "no gaps; --all revises every sentence"
        err.print(printable(f"{manuscript.name}: {why}."))
    elif not changed:
        err.print(printable(f"{manuscript.name}: nothing changed."))


def revise(paths: list[Path], language: Language | None, *, everything: bool, write: bool, yes: bool) -> int:
    reader, consent, status = Reader(language), Consent(yes=yes) if write else None, 0
    for path in dict.fromkeys(paths or [STDIN]):
        try:
            _revise(reader.read(path), everything, consent)
        except JeasError as error:
            complain(f"{path}: {error}")
            status = FAILURE
        if consent and consent.has_quit:
            break
    return status
