"""Run `revise --all --write` and `check --fix` on copies of real LaTeX, and see that the markup is as it was.

The markup is read with patterns of its own, so that a fault of JEAS's scanner cannot hide itself.
"""

from __future__ import annotations

import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import cyclopts

from editor import JEAS
from jeas.assist.project import Workspace
from jeas.text.files import read_file
from jeas.text.latex_commands import Macros
from timing import milliseconds

_MARKUP = re.compile(
    r"\\[%&$#_ ]"  # Prose, which is left out below.
    r"|(%[^\r\n]*|\$\$.*?\$\$|\$(?:\\.|\\text\{[^{}]*\}|[^$\\])+\$|\\\[.*?\\\]|\\\(.*?\\\)"
    r"|\\begin\{((?:equation|align|gather|multline|eqnarray|verbatim|lstlisting)\*?)\}.*?\\end\{\2\}"
    r"|\\(?:[a-z]*cite[a-z]*|[a-zC]*ref|label|url|input|index)\{[^{}]*\}|\\[A-Za-z]+|\\.|[{}&]|\n\s*\n)",
    re.DOTALL,
)
_OPTIONS = r"\PassOptionsToPackage{demo}{graphicx}\PassOptionsToPackage{expansion=false}{microtype}"
_ANY_OPTION = r"\DeclareOption*{}\ProcessOptions\relax"
_STAND_INS = {"cls": _ANY_OPTION + r"\LoadClass{report}", "sty": _ANY_OPTION, "tex": ""}
# A chapter that has lost its book's macros does not compile, but it must not fail in any new way.
_WRAPPER = r"\documentclass{book}\usepackage{amsmath,amssymb}\begin{document}\input{%s}\end{document}"


def markup(source: str) -> list[str]:
    return [found[1] for found in _MARKUP.finditer(source) if found[1]]


def latex_errors(path: Path) -> Counter[str]:
    """A class or package that is not installed gets a stand-in, so that LaTeX reads on to the end."""
    is_whole = "\\documentclass" in read_file(path).text
    document = _OPTIONS + (r"\input{%s}" if is_whole else _WRAPPER) % path.name
    with tempfile.TemporaryDirectory() as output:
        options = ["-interaction=nonstopmode", "-draftmode", "-no-shell-escape", f"-output-directory={output}"]
        while True:
            done = subprocess.run(["pdflatex", *options, document], cwd=path.parent, capture_output=True, input=b"")
            errors = Counter(re.findall(r"(?m)^! .*", done.stdout.decode(errors="replace")))
            missing = re.search(r"LaTeX Error: File `([\w-]+\.(cls|sty|tex))' not found", " ".join(errors))
            if not missing or Path(output, missing[1]).exists():
                return errors
            Path(output, missing[1]).write_text(_STAND_INS[missing[2]], encoding="utf-8")


def _sentences(path: Path) -> list[str]:
    return Workspace().project(path, read_file(path).text, "latex", Macros()).document.texts


def survives(source: Path) -> bool:
    with tempfile.TemporaryDirectory() as scratch:
        paths = sorted(shutil.copytree(source, Path(scratch).resolve() / "copy").rglob("*.tex"))
        before = {path: (markup(read_file(path).text), latex_errors(path), _sentences(path)) for path in paths}
        revising = [*JEAS, "revise", "--all", "--write", "--yes", *map(str, paths)]
        seconds = milliseconds(lambda: subprocess.run(revising, capture_output=True, check=True)) / 1000
        total = sum(len(sentences) for _, _, sentences in before.values())
        changed = sum((Counter(old[2]) - Counter(_sentences(path))).total() for path, old in before.items())
        fixing = subprocess.run([*JEAS, "check", "--fix", "--yes", *map(str, paths)], capture_output=True, check=False)
        harmed = [
            path.name
            for path, (old_markup, old_errors, _) in before.items()
            if markup(read_file(path).text) != old_markup or latex_errors(path) - old_errors
        ]
    compiled = sum(not errors for _, errors, _ in before.values())
    read = sum("Fatal error" not in " ".join(errors) for _, errors, _ in before.values())
    print(
        f"{source}: {len(paths)} files; LaTeX read {read} to the end, {compiled} without an error;"
        f" {total - changed} of {total} sentences"
        f" unchanged; revised in {seconds:.0f} s; harmed: {harmed or 'none'}",
        flush=True,
    )
    return not harmed and fixing.returncode < 2


def main(*folders: Path) -> None:
    """Each folder is one project. Needs pdflatex."""
    results = [survives(folder) for folder in folders]
    sys.exit(not all(results))


if __name__ == "__main__":
    cyclopts.run(main)
