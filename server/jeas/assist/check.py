"""Check a document against the rubric. Results are kept by sentence text, so a keystroke costs one sentence."""

from __future__ import annotations

import functools
import hashlib
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from jeas.assist.checks import usage
from jeas.assist.checks.confidence import NON_WORD
from jeas.assist.checks.fault import Fault
from jeas.assist.checks.rules import lower_case_start, rule_faults
from jeas.assist.checks.scoring import model_faults
from jeas.assist.checks.style import full_width, style_faults
from jeas.assist.memo import Memo
from jeas.assist.morphology import like
from jeas.assist.project import Project
from jeas.assist.rubric import Remark, is_error, rubric
from jeas.assist.settings import Settings
from jeas.text.document import Sentence
from jeas.text.edits import escape, source_edits
from jeas.text.prose import NOUN, TOKEN, Edit, Span, apply_edits, quotations

if TYPE_CHECKING:
    from jeas.assist.results import Results
    from jeas.inference.encoder import Encoder

MAX_SCORED_CHARACTERS = 1000  # A longer sentence gets the rules alone.
_FIRST_BATCH, _MOST_SENTENCES = 12, 100_000  # sentences
_BATCH_TOKENS = 3000  # Under a second's work, which is what a keystroke may have to wait for.
_SURER_THAN_A_TERM = 0.9
WORD_ITEMS = ("spelling", "capitalisation", "acronym", "dialect")  # What a dictionary entry silences.
SURE_RULES = ("doubled",)  # Those measured at 98% precision or more; see docs/figures.md.


class Fix(NamedTuple):
    text: str  # The new words.
    edits: list[Edit]


class Finding(NamedTuple):
    sentence: Sentence
    fault: Fault
    severity: str

    @property
    def span(self) -> Span:
        return self.sentence.source_span(self.fault.start, self.fault.end)

    @property
    def words(self) -> str:
        return self.sentence.readable(self.fault.start, self.fault.end)

    @property
    def mark(self) -> str:
        return "×" if is_error(self.severity) else "△"

    @property
    def fingerprint(self) -> str:
        """Names the finding for as long as its sentence stays as it is, without giving the text away."""
        digest = hashlib.sha256(f"{self.fault.start} {self.sentence.text}".encode()).hexdigest()
        return f"{self.fault.item}:{digest[:12]}"

    @property
    def is_sure(self) -> bool:
        """Whether its first fix is of a kind that may be applied unasked."""
        return self.fault.rule in SURE_RULES

    def message(self, language: str) -> str:
        return rubric()[self.fault.item].wordings[language].message.format(words=self.words)

    def remark(self, language: str) -> Remark:
        return Remark(self.span, self.fault.item, self.severity, self.message(language))

    def fixes(self) -> list[Fix]:
        sentence = self.sentence
        if self.fault.item == "full-width":
            text = self.fault.fixes[0].text
            return [
                Fix(text, [Edit(*self.span, escape(text, sentence.block.language, sentence.text[: self.fault.start]))])
            ]
        edits = (source_edits(sentence, apply_edits(sentence.text, [fix])) for fix in self.fault.fixes)
        return [Fix(fix.text, found) for fix, found in zip(self.fault.fixes, edits, strict=True) if found]


@functools.lru_cache(maxsize=50_000)
def _exact_faults(text: str) -> tuple[list[Fault], list[Fault]]:
    return rule_faults(text), style_faults(text)


class Checker:
    def __init__(self) -> None:
        self._scored = Memo[str, list[Fault]](_MOST_SENTENCES)
        self._scorings = 0
        self._latest: tuple[object, list[Finding]] = None, []

    def note(self, found: dict[str, list[Fault]]) -> None:
        """Take the model's faults for these texts."""
        for text, faults in found.items():
            self._scored.keep(text, faults)
        self._scorings += len(found)

    @functools.cached_property
    def _results(self) -> Results:
        from jeas.assist.results import Results  # Not needed before the first document.

        return Results()

    def unscored(self, sentences: Sequence[Sentence], cursor: int = 0) -> list[list[str]]:
        """The texts that the model has yet to see, in batches: a few near the cursor, then the rest by length."""
        new = [s for s in sentences if s.text not in self._scored and len(s.text) <= MAX_SCORED_CHARACTERS]
        texts = list(dict.fromkeys(s.text for s in sorted(new, key=lambda s: abs(s.span.start - cursor))))
        if texts:
            self.note(self._results.recall(texts))
        texts = [text for text in texts if text not in self._scored]
        return [*filter(None, [texts[:_FIRST_BATCH]]), *_batches(texts[_FIRST_BATCH:])]

    def score(self, texts: list[str], encoder: Encoder) -> None:
        texts = [text for text in texts if text not in self._scored]
        found = dict(zip(texts, model_faults(texts, encoder), strict=True))
        self.note(found)
        self._results.keep(found)

    def findings(self, project: Project, settings: Settings) -> list[Finding]:
        """In the order of the text. Sentences that are not scored yet have the findings of the rules alone."""
        # Every move of the cursor asks again.
        if (question := (project, settings, self._scorings)) != self._latest[0]:
            self._latest = question, self._find(project, settings)
        return self._latest[1]

    def _find(self, project: Project, settings: Settings) -> list[Finding]:
        document = project.document
        used = usage.total_usage([document, *project.others])
        dialect = settings.dialect or next((name for name, _ in used.dialects.most_common(1)), None)
        acronyms_seen = set(usage.total_usage(project.earlier).acronyms)
        found, previous = list[Finding](), None
        for sentence in document.sentences:
            text = sentence.text
            errors, advice = _exact_faults(text)
            faults = [
                *(Fault("gap", at, at + 1) for at in sentence.gaps()),
                *full_width(sentence),
                *errors,
                *(fault for fault in self._scored.get(text, ()) if not _is_term(fault, text, used)),
                *(lower_case_start(text) if text[0].islower() and _opens_paragraph(sentence, previous) else ()),
                *advice,
                *usage.dialect_faults(text, dialect),
                *usage.acronym_faults(text, used, acronyms_seen),
            ]
            found += _wanted(sentence, _with_capital(faults), settings) if faults else []
            previous = sentence
        return sorted(found, key=lambda finding: finding.span)


def _batches(texts: list[str]) -> Iterator[list[str]]:
    """Only sentences of equally many tokens run together, so a batch holds few lengths."""
    sizes = {text: len(TOKEN.findall(text)) + text.count(NOUN) for text in texts}
    batch, tokens = list[str](), 0
    for text in sorted(texts, key=sizes.__getitem__):
        batch.append(text)
        tokens += sizes[text]
        if tokens >= _BATCH_TOKENS:
            yield batch
            batch, tokens = [], 0
    if batch:
        yield batch


def _is_term(fault: Fault, text: str, used: usage.Usage) -> bool:
    """An unknown word that the project keeps using is its own term or name, unless the model is sure."""
    if fault.rule != NON_WORD:
        return False
    uses = used.unknown[usage.stem(text[fault.start : fault.end])]
    return uses > 1 and fault.plainness < _SURER_THAN_A_TERM


def _with_capital(faults: list[Fault]) -> list[Fault]:
    """A first word that has another fault besides its small letter gets one fix for both."""
    starts = {fault.start for fault in faults if fault.rule == "sentence-start"}
    others = [
        fault._replace(fixes=tuple(fix._replace(text=like("A", fix.text)) for fix in fault.fixes))
        if fault.start in starts
        else fault
        for fault in faults
    ]
    return sorted(others, key=lambda fault: fault.rule == "sentence-start")


def _opens_paragraph(sentence: Sentence, previous: Sentence | None) -> bool:
    lead = sentence.block.text[: sentence.prose.starts[0]]
    return not lead.strip("\ufeff \t\r\n") and (previous is None or previous.text[-1] in ".?!")


def _wanted(sentence: Sentence, faults: list[Fault], settings: Settings) -> Iterator[Finding]:
    """One finding for each stretch of words: the first of `faults` that claims it."""
    text = sentence.text
    quoted = {at for span in quotations(text) for at in range(*span)}
    taken: set[int] = set()
    for fault in faults:
        finding = Finding(sentence, fault, settings.severity(fault.item))
        if finding.severity == "off" or not taken.isdisjoint(range(fault.start, fault.end)):
            continue
        taken.update(range(fault.start, fault.end))
        # A quotation is another author's wording.
        if fault.start in quoted and fault.item not in ("gap", "full-width") and fault.rule != NON_WORD:
            continue
        if fault.item in WORD_ITEMS and usage.is_listed(finding.words, settings.dictionary):
            continue
        if finding.fingerprint not in settings.ignored:
            yield finding
