"""Turn a changed sentence into the smallest edits of its source, leaving all markup where it was."""

from __future__ import annotations

import difflib
import itertools
import re
from collections.abc import Iterator

from jeas.text.document import Language, Sentence
from jeas.text.prose import PLACEHOLDERS, TOKEN, Edit, Prose, apply_edits

_COMMENTS = re.compile(r"(?:\s|%[^\r\n]*|<!--.*?-->)*", re.DOTALL)
_CONTROL_WORD = re.compile(r"\\[A-Za-z]+$")
_DISPLAY_END = re.compile(r"(?:\\\]|\$\$|\\end\{[\w*]+\})\Z")
_EMPTY_MARKUP = re.compile(r"\{\s*\}|\[\s*\]|\*\*|__|[{\[*_]\s|\s[}\]*_]")
_MARGIN = 500
_LATEX_SPELLING = {"–": "--", "—": "---", **{special: "\\" + special for special in "%&$#"}}


class _Unsafe(Exception):
    pass


def changes(old: str, new: str) -> Iterator[Edit]:
    """Edits of `old`, in whole words with the spaces around them. Both must hold the same placeholders."""
    sides = [[*TOKEN.finditer(text)] for text in (old, new)]
    anchors = [[-1, *(i for i, token in enumerate(side) if token[0] in PLACEHOLDERS), len(side)] for side in sides]
    kept = []
    for (i, j), (k, m) in zip(*map(itertools.pairwise, anchors), strict=True):
        words = [token[0] for token in sides[0][i + 1 : j]], [token[0] for token in sides[1][k + 1 : m]]
        for a, b, size in difflib.SequenceMatcher(None, *words, autojunk=False).get_matching_blocks():
            kept += [(sides[0][i + 1 + a + n].span(), sides[1][k + 1 + b + n].span()) for n in range(size)]
        if j < len(sides[0]):
            kept.append((sides[0][j].span(), sides[1][m].span()))
    edges = [((0, 0), (0, 0)), *kept, ((len(old),) * 2, (len(new),) * 2)]
    for ((_, start), (_, new_start)), ((end, _), (new_end, _)) in itertools.pairwise(edges):
        if old[start:end] != new[new_start:new_end]:
            yield Edit(start, end, new[new_start:new_end])


def source_edits(sentence: Sentence, new: str) -> list[Edit] | None:
    """The edits after which the sentence reads `new`; None if they would disturb markup."""
    sentence, before = _in_small_block(sentence)
    block = sentence.block
    try:
        pieces = [piece for change in changes(sentence.text, new) for piece in _between_spaces(sentence, change)]
        edits = [edit for piece in pieces for edit in _in_source(sentence, piece)]
    except _Unsafe:
        return None
    edited = block._replace(text=apply_edits(block.text, edits))
    if len(_EMPTY_MARKUP.findall(edited.text)) > len(_EMPTY_MARKUP.findall(block.text)):
        return None
    # The proof: scanned afresh, the block reads as before but for this sentence.
    after, index = edited.scan(), before.index(sentence.prose)
    expected = "".join(new if prose is before[index] else prose.text for prose in before)
    if "".join(prose.text for prose in after).replace(" ", "") != expected.replace(" ", "") or index >= len(after):
        return None
    if _moves_a_word(_stretches(block.text, sentence.prose), _stretches(edited.text, after[index])):
        return None
    return [Edit(sentence.offset + start, sentence.offset + end, text) for start, end, text in edits]


def _in_small_block(sentence: Sentence) -> tuple[Sentence, list[Prose]]:
    """The sentence and its block's sentences. A huge block is cut down, if the sentence then still reads the same."""
    block, prose = sentence.block, sentence.prose
    if len(block.text) > 4 * _MARGIN:
        start = max(0, prose.starts[0] - _MARGIN)
        start = block.text.rfind("\n", start, prose.starts[0]) + 1 or start
        window = block._replace(text=block.text[start : prose.ends[-1] + _MARGIN])
        moved = Prose.of(prose.text, *([at - start for at in side] for side in (prose.starts, prose.ends)))
        if moved in (scanned := window.scan()):
            return Sentence(window, sentence.offset + start, moved), scanned
    return sentence, block.scan()


def _between_spaces(sentence: Sentence, change: Edit) -> Iterator[Edit]:
    """Split a change at the spaces that it can keep, line breaks and ties first, so that those stay as typed."""
    prose, words = sentence.prose, change.text.split(" ")
    typed = {
        at: sentence.block.text[prose.starts[at] : prose.ends[at]]
        for at in range(change.start, change.end)
        if prose.text[at] == " "
    }
    ranked = sorted(typed, key=lambda at: (typed[at] == " ", at not in (change.start, change.end - 1)))
    kept = sorted(ranked[: len(words) - 1])
    second = change.start + 1
    opens_markup = kept[:1] == [change.start] and second < change.end and prose.starts[second] != prose.ends[second - 1]
    if opens_markup and not words[0] and len(words) - 1 > len(kept):
        yield Edit(second, second, words.pop(1) + " ")  # A new word stays outside an `\emph{}` that it precedes.
    if surplus := len(words) - 1 - len(kept):
        # New words go after a space, except that a tie belongs to what follows it.
        leads = kept[:1] == [change.start] and not words[0] and (len(kept) > 1 or typed[kept[0]] not in ("~", ""))
        words[leads : leads + surplus + 1] = [" ".join(words[leads : leads + surplus + 1])]
    for start, end, text in zip([change.start, *(at + 1 for at in kept)], [*kept, change.end], words, strict=True):
        if prose.text[start:end] != text:
            yield Edit(start, end, text)


def _in_source(sentence: Sentence, piece: Edit) -> Iterator[Edit]:
    prose, (source, language, *_) = sentence.prose, sentence.block
    start, end, _ = piece
    if start == end:
        spans = [[prose.ends[start - 1] if start else prose.starts[0]] * 2]
    else:
        spans = []
        for left, right in zip(prose.starts[start:end], prose.ends[start:end], strict=True):
            if left == right:
                raise _Unsafe  # It stands inside a formula.
            if spans and spans[-1][1] == left:
                spans[-1][1] = right
            else:
                spans.append([left, right])
    between = (source[left:right] for (_, left), (right, _) in itertools.pairwise(spans))
    if piece.text and not all(map(_COMMENTS.fullmatch, between)):
        raise _Unsafe
    for index, (left, right) in enumerate(spans):
        text = "" if index else escape(piece.text, language, prose.text[:start])
        if text[:1] in (*".,;:",) and _DISPLAY_END.search(source, max(0, left - 40), left):
            raise _Unsafe  # The mark would stand alone, on the line below.
        follows_command = language == "latex" and _CONTROL_WORD.search(source, max(0, left - 40), left)
        if follows_command and (text + source[right : right + 1])[:1].isspace():
            text = "\\" + text  # Or the command would swallow the space that now follows it.
        yield Edit(left, right, text)


def escape(text: str, language: Language, before: str) -> str:
    """How to type new prose that follows the prose `before`."""
    if language == "markdown":
        return re.sub(r"[*\[\]]", r"\\\g<0>", text)
    if language == "plaintext":
        return text

    def spelled(found: re.Match[str]) -> str:
        opens = (before + text[: found.start()])[-1:] in ("", " ", "(", "[")
        return {'"': "``" if opens else "''", "'": "`" if opens else "'"}.get(found[0]) or _LATEX_SPELLING[found[0]]

    return re.sub("[\"'–—%&$#]", spelled, text)


def _stretches(source: str, prose: Prose) -> list[set[str]]:
    """The longer words of each stretch of prose between two pieces of markup."""
    markup = (source[left:right] for left, right in zip(prose.ends, prose.starts[1:], strict=False))
    cuts = [0, *(at for at, text in enumerate(markup, 1) if text and not _COMMENTS.fullmatch(text)), len(prose.text)]
    return [set(re.findall("[a-z]{4,}", prose.text[a:b].lower())) for a, b in itertools.pairwise(cuts)]


def _moves_a_word(old: list[set[str]], new: list[set[str]]) -> bool:
    """Whether a word has crossed markup, as out of an `\\emph{}`, which would then stress another."""
    if len(old) != len(new):
        return False
    lost = set().union(*(before - after for before, after in zip(old, new, strict=True)))
    return any(lost & (after - before) for before, after in zip(old, new, strict=True))
