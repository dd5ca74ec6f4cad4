"""The measures of Ito et al.'s section 3, from the programs that `models/evaluation-tools.sh` puts into one folder."""

from __future__ import annotations

import re
import statistics
import subprocess
from collections.abc import Iterable
from pathlib import Path

import nltk
import sacrebleu
from nltk.translate.meteor_score import single_meteor_score

from jeas.errors import JeasError


def _tokens(text: str) -> list[str]:
    return re.findall(r"\w+|[^\w\s]", text.lower())


def _run(command: list[str | Path], lines: Iterable[str]) -> str:
    if not Path(command[0]).is_file():
        raise JeasError(f"{command[0]} is missing. Run models/evaluation-tools.sh first.")
    text = "".join(" ".join(line.split()) + "\n" for line in lines)
    done = subprocess.run(command, input=text, capture_output=True, encoding="utf-8", check=False)
    if done.returncode:
        raise JeasError(f"{Path(command[0]).name} failed: {done.stderr[-500:]}")
    return done.stdout


def bleu(outputs: list[str], references: list[str]) -> float:
    return float(sacrebleu.corpus_bleu(outputs, [references], lowercase=True).score)


def grammaticality(tools: Path, sentences: list[str]) -> list[float]:
    """For each sentence, 100 × (1 − errors / tokens)."""
    java, jars = tools / "lib/jvm/bin/java", tools / "libexec/ltex-ls/lib/*"
    counts = _run([java, "-cp", jars, Path(__file__).with_name("CountErrors.java")], sentences).split()
    return [100 * (1 - int(n) / max(1, len(_tokens(s)))) for n, s in zip(counts, sentences, strict=True)]


def build_language_model(tools: Path, sentences: Iterable[str], model: Path) -> None:
    options: list[str | Path] = ["-o", "5", "-S", "1G", "--discount_fallback", "--arpa", model]
    _run([tools / "bin/lmplz", *options], (" ".join(_tokens(sentence)) for sentence in sentences))


def log_probabilities(tools: Path, model: Path, sentences: list[str]) -> list[tuple[float, int]]:
    """For each sentence, its log10 probability and its number of tokens, its end included."""
    report = _run([tools / "bin/query", "-v", "sentence", model], (" ".join(_tokens(s)) for s in sentences))
    totals = re.findall(r"Total: (\S+)", report)
    return [(float(total), len(_tokens(s)) + 1) for total, s in zip(totals, sentences, strict=True)]


def perplexity(scores: list[tuple[float, int]]) -> float:
    return float(10 ** -(sum(total for total, _ in scores) / sum(count for _, count in scores)))


def meteor(tools: Path, outputs: list[str], inputs: list[str]) -> float:
    nltk.data.path.insert(0, str(tools / "lib/nltk_data"))
    pairs = zip(inputs, outputs, strict=True)
    return 100 * statistics.fmean(single_meteor_score(_tokens(given), _tokens(output)) for given, output in pairs)
