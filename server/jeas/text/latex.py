"""Scan one block of LaTeX into sentences."""

from __future__ import annotations

import re

from jeas.text import latex_commands as commands
from jeas.text.latex_blocks import COMMENT, VERBATIM_COMMAND, Regions
from jeas.text.latex_commands import Macros
from jeas.text.plain import LINE_END
from jeas.text.prose import CITATION, GAP, GAP_SOURCE, NOUN, Prose, Span
from jeas.text.unit import Unit

MAX_NESTING = 60

_TOKEN = re.compile(
    rf"(?P<gap>{GAP_SOURCE})|(?P<comment>{COMMENT}(?:{LINE_END}[ \t]*)?)|(?P<code>{VERBATIM_COMMAND})"
    r"|(?P<maths>\$\$?|\\[(\[])|\\(?P<edge>begin|end) ?\{(?P<environment>[^{}*\s]+)\*?\}"
    r"|(?P<accent>\\[`'^\"~=.]\s*(?:\{[^{}]{0,9}\}|\\?[A-Za-z])?|\\[cvuHkrdb](?: [A-Za-z]|\{\\?[A-Za-z]\}))"
    r"|\\(?P<command>[A-Za-z@]+|.)\*?|(?P<ligature>``|''|`|---?|~)|(?P<brace>[{}])|(?P<cell>&)",
    re.DOTALL,
)
_LIGATURES = {"``": '"', "''": '"', "`": "'", "--": "–", "---": "—", "~": " "}
_BRACE = re.compile(rf"{COMMENT}|{VERBATIM_COMMAND}|\\href(?=\{{)|\\.|[{{}}]", re.DOTALL)
_ADDRESS = re.compile(r"\{[^}\r\n]*\}")
_MATHS_TOKEN = re.compile(rf"{COMMENT}|\\[A-Za-z]+|\\.|\$\$?|\{{", re.DOTALL)
_ARGUMENT = re.compile(rf"(?:{COMMENT}{LINE_END}[ \t]*)*[{{\[]")
_LOOSE_ARGUMENT = re.compile(rf"(?:\s|{COMMENT})*(?:[{{\[]|\([lr]+\))")
_OPTION_TOKEN = re.compile(r"\\.|[{\]]", re.DOTALL)
_DEFINER = re.compile(r"(?:re)?new(?:command|environment)|providecommand|Declare\w+|(?:Re)?[nN]ewDocument\w+|[gex]?def")
_DEFINED_NAME = re.compile(r"\s*(?:\\(?:[A-Za-z@]+|.)[^{\r\n]{0,40})?")
_LET = re.compile(r"(?:\s*=?\s*\\(?:[A-Za-z@]+|.)){0,2}")
_DIMENSION = re.compile(r"\s*=?\s*-?[\d.]+ ?(?:pt|em|ex|mm|cm|in)\b")
_DISPLAY_STOP = re.compile(
    r"(?<!\\)(?<!\\right)([.,;])"
    r"(?:[\s}$]|\\[\\,;!\]]|\\(?:label|end|tag)\{[^{}]*\}|\\(?:nonumber|qedhere)|\\[A-Za-z]+$)*$"
)
_SEVERAL_WORDS = re.compile(r"(?<![\\\w=:/.-])(?:[A-Za-z]+,?\s+){2}[a-z]{2,}(?![\w=])")


def scan(block: str, macros: Macros, in_preamble: bool) -> list[Prose]:
    scanner = _Scanner(block, macros)
    scanner.scan(Span(0, len(block)), depth=0)
    sentences = sorted((sentence for unit in scanner.units for sentence in unit.sentences()), key=lambda s: s.starts[0])
    return [
        sentence for sentence in sentences if not in_preamble or GAP in sentence.text or _reads_as_prose(sentence.text)
    ]


def _reads_as_prose(text: str) -> bool:
    return bool(re.search(GAP_SOURCE, text) or (_SEVERAL_WORDS.search(text) and not re.match(r"\s*[\w ]+=", text)))


def _closing_braces(block: str) -> dict[int, int]:
    closers: dict[int, int] = {}
    opened, at = [], 0
    while token := _BRACE.search(block, at):
        at = token.end()
        if token[0] == "{":
            opened.append(token.start())
        elif token[0] == "}" and opened:
            closers[opened.pop()] = token.start()
        elif token[0] == r"\href" and (address := _ADDRESS.match(block, at)):  # It may hold a bare %.
            closers[at], at = address.end() - 1, address.end()
    return closers


class _Scanner:
    """Each handler adds what its markup means to the current unit, and returns where scanning goes on."""

    def __init__(self, block: str, macros: Macros) -> None:
        self._block, self._macros = block, macros
        self._closers, self._regions = _closing_braces(block), Regions(block, macros)
        self.units: list[Unit] = []
        self._break()

    def _break(self) -> None:
        self._unit = Unit(self._block)
        self.units.append(self._unit)

    def _noun(self, start: int, end: int, placeholder: str = NOUN) -> int:
        self._unit.put(placeholder, start, end)
        return end

    def scan(self, span: Span, depth: int) -> None:
        at, end = span
        if depth > MAX_NESTING:
            at = self._noun(at, end)
        while token := _TOKEN.search(self._block, at, end):
            self._unit.write(at, token.start())
            at = min(self._token(token, end, depth), end)
        self._unit.write(at, end)

    def _token(self, token: re.Match[str], end: int, depth: int) -> int:
        start, at = token.span()
        if token["command"]:
            return self._command(token["command"], Span(start, at), end, depth)
        if token["maths"]:
            closer = {r"\(": r"\)", r"\[": r"\]"}.get(token[0], token[0])
            return self._maths(start, self._maths_end({closer}, at, end), is_display=closer in ("$$", r"\]"))
        if token["edge"]:
            return self._environment(token, end, depth)
        if token["gap"]:
            self._unit.put(GAP, start, at)
        elif token["ligature"]:
            self._unit.put(_LIGATURES[token[0]], start, at)
        elif token["code"] or token["accent"]:
            self._noun(start, at)
        elif token["cell"]:
            self._break()
        elif re.match(r"\{\\(?:tt|ttfamily)\b", self._block[start : start + 11]):
            return self._noun(start, self._closers.get(start, end - 1) + 1)
        return at

    def _maths_end(self, closers: set[str], at: int, end: int) -> int:
        """Unclosed maths runs to the end of the block: better to skip prose than to edit a formula."""
        while token := _MATHS_TOKEN.search(self._block, at, end):
            if token[0] in closers:
                return token.end()
            if token[0] == "$$" and "$" in closers:
                return token.end() - 1
            at = self._closers.get(token.start(), token.end() - 1) + 1
        return end

    def _maths(self, start: int, end: int, *, is_display: bool) -> int:
        if is_display:
            self._unit.put(" ", start, start)
        self._noun(start, end)
        if is_display and (stop := _DISPLAY_STOP.search(self._block, max(start, end - 160), end)):
            self._unit.put(stop[1], end, end)  # The sentence's punctuation stands inside the display.
        return end

    def _environment(self, token: re.Match[str], end: int, depth: int) -> int:
        name, at = token["environment"], token.end()
        if token["edge"] == "begin" and self._macros.is_opaque(name):
            at = self._regions.environment_end(name, at) or end
            if self._macros.is_maths(name):
                return self._maths(token.start(), min(at, end), is_display=True)
        elif token["edge"] == "begin":
            pattern = _LOOSE_ARGUMENT if re.search("tab(?:u|le)|array|minipage|figure", name) else _ARGUMENT
            arguments, at = self._arguments(at, end, pattern)
            for argument in arguments:
                if _reads_as_prose(self._block[slice(*argument)]):
                    self._break()
                    self.scan(argument, depth + 1)
        self._break()
        return at

    def _arguments(self, at: int, end: int, start: re.Pattern[str], most: int = 9) -> tuple[list[Span], int]:
        """The insides of the braced arguments at `at`, and where they end. Optional ones are passed over."""
        found: list[Span] = []
        while len(found) < most and (opener := start.match(self._block, at, end)):
            inside = opener.end()
            if opener[0].endswith("{"):
                found.append(Span(inside, min(self._closers.get(inside - 1, end), end)))
                at = min(found[-1].end + 1, end)
            elif (after := self._option_end(inside, end) if opener[0].endswith("[") else inside) is None:
                break
            else:
                at = after
        return found, at

    def _option_end(self, at: int, end: int) -> int | None:
        end = min(end, at + 2000)
        while token := _OPTION_TOKEN.search(self._block, at, end):
            if token[0] == "]":
                return token.end()
            at = self._closers.get(token.start(), token.end() - 1) + 1
        return None

    def _skip(self, pattern: re.Pattern[str], at: int, end: int) -> int:
        return found.end() if (found := pattern.match(self._block, at, end)) else at

    def _command(self, name: str, span: Span, end: int, depth: int) -> int:
        start, at = span
        if name in self._macros.opaque:
            return self._noun(start, self._arguments(at, end, _ARGUMENT)[1])
        if name in self._macros.maths_openers:
            closers = {f"\\{closer}" for closer in self._macros.maths_closers} | {r"\]", r"\end"}
            return self._maths(start, self._maths_end(closers, at, end), is_display=True)
        if name in self._macros.hidden or name in commands.HIDDEN:
            return self._arguments(at, end, _ARGUMENT)[1]
        if name in commands.INLINE or name in commands.HEADINGS or name in commands.NOTES:
            return self._prose_command(name, at, end, depth)
        if name in commands.SPACES:
            self._unit.put(" ", start, at)
        elif name in "%&$#_{}":
            self._unit.put(name, start, at)
        elif name == "iffalse" or self._block.startswith(r"\if0", start):
            return self._regions.disabled_end(start) or end
        elif (after := self._structure(name, at, end)) is not None:
            self._break()
            return after
        elif name not in commands.SWITCHES and name not in "-/@!":
            return self._other_command(name, span, end, depth)
        return at

    def _structure(self, name: str, at: int, end: int) -> int | None:
        """Where a command that ends the unit ends itself; None for any other."""
        if name in ("item", "\\", "bibitem"):
            option = re.compile(r"\s*\[" if name == "item" else r"[ ]*[\[{]" if name == "bibitem" else r"\[")
            return self._arguments(at, end, option, most=1)[1]
        if name in commands.BREAKS:
            return self._skip(_DIMENSION, at, end)
        if name in ("let", "newif"):
            return self._skip(_LET, at, end)
        if _DEFINER.fullmatch(name):
            most = 1 if name.endswith("def") else 9
            return self._arguments(self._skip(_DEFINED_NAME, at, end), end, _LOOSE_ARGUMENT, most)[1]
        if name in commands.SETUP:
            arguments, after = self._arguments(at, end, _LOOSE_ARGUMENT, most=1)
            bare_name = re.compile(r"\\\w+" if name.endswith("length") else r" +[\w./-]+" if name == "input" else "")
            after = after if arguments else self._skip(bare_name, after, end)
            return self._arguments(after, end, _LOOSE_ARGUMENT if name.startswith("title") else _ARGUMENT)[1]
        return None

    def _prose_command(self, name: str, at: int, end: int, depth: int) -> int:
        skipped = commands.INLINE.get(name) or commands.HEADINGS.get(name, 0)
        arguments, at = self._arguments(at, end, _LOOSE_ARGUMENT, most=skipped + 1)
        host = self._unit
        if name not in commands.INLINE:
            self._break()
        for argument in arguments[skipped:]:
            self.scan(argument, depth + 1)
        if name in commands.NOTES:
            self._unit = host
        elif name in commands.HEADINGS:
            self._break()
        return at

    def _other_command(self, name: str, span: Span, end: int, depth: int) -> int:
        start, at = span
        if commands.CITING.fullmatch(name):
            placeholder = NOUN if commands.CITING_BY_NAME.fullmatch(name) else CITATION
            return self._noun(start, self._arguments(at, end, _LOOSE_ARGUMENT, most=1)[1], placeholder)
        arguments, at = self._arguments(at, end, _ARGUMENT)
        if name in self._macros.prose:
            prose = arguments[-1:]
        elif commands.NEVER_PROSE.fullmatch(name):
            prose = []
        else:
            prose = [argument for argument in arguments if _reads_as_prose(self._block[slice(*argument)])]
        for index, argument in enumerate(prose):
            if index:
                self._break()
            self.scan(argument, depth + 1)
        return at if prose else self._noun(start, at if arguments else self._skip(_DIMENSION, at, end))
