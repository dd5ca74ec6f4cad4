"""Build the speller's word list from SCOWL (Debian's wamerican-large and wbritish-large) and the corpus."""

from __future__ import annotations

import gzip
import re
from collections import Counter
from pathlib import Path

import cyclopts
from rapidfuzz import process
from rapidfuzz.distance import OSA

from jeas.assist.lexicon import LEXICON_FILE
from jeas.text.prose import WORD
from jeas_models.corpus import corpus_files, papers

MIN_PAPERS = 4
_PREFIX = re.compile("^(?:un|re|non|pre|post|sub|co|de|bi|multi|inter|intra|over|under|anti|mis)")


def read_words(path: Path) -> set[str]:
    return {word for word in path.read_text("utf-8").split() if WORD.fullmatch(word) and not word.endswith("'s")}


def build(data: Path, scowl: Path = Path("/usr/share/dict")) -> None:
    listed = read_words(scowl / "american-english-large") | read_words(scowl / "british-english-large")
    counts, spread = Counter[str](), Counter[str]()
    for path in corpus_files(data):
        for sentences in papers(path):
            text = " ".join(sentence[0].lower() + sentence[1:] for sentence in sentences).replace("’", "'")
            words = [word.removesuffix("'s") for word in re.findall(rf"\b{WORD.pattern}\b", text)]
            counts.update(words)
            spread.update(set(words))
    common = [word for word in listed if word.islower() and counts[word] > 20]
    folded = {word.lower() for word in listed}

    def is_term(word: str) -> bool:
        """Authors share their slips too, but a slip lies next to a far commoner word."""
        if not word.islower():
            return word[0].isupper() and counts[word] > 5 * counts[word.lower()] and word.lower() not in folded
        if word in folded or len(word) < 3 or counts[word.capitalize()] > counts[word]:
            return False
        if spread[word] > 60 or word.removesuffix("s") in listed or _PREFIX.sub("", word) in common:
            return spread[word] > 2 * MIN_PAPERS
        near = process.extract(word, common, scorer=OSA.distance, score_cutoff=1, limit=None)
        return all(counts[other] < 8 * counts[word] for other, _, _ in near)

    terms = {word for word, seen in spread.items() if seen >= MIN_PAPERS and word not in listed and is_term(word)}
    rows = "".join(f"{word}\t{counts[word]}\n" for word in sorted(listed | terms))
    LEXICON_FILE.write_bytes(gzip.compress(rows.encode(), mtime=0))
    print(f"{len(listed)} listed words and {len(terms)} corpus terms")


if __name__ == "__main__":
    cyclopts.run(build)
