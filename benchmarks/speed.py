"""Time JEAS through its server beside CTranslate2 (int8, the same weights and threads), in one run.

python benchmarks/speed.py rewrite DRAFTS.jsonl
python benchmarks/speed.py suggest PAPER.tex
python benchmarks/speed.py busy LONG.tex
"""

from __future__ import annotations

import contextlib
import functools
import random
import re
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import ctranslate2
import cyclopts
import tokenizers
import transformers

from editor import Editor, Tab
from jeas.assist.cursor import cursor_at
from jeas.assist.models import load_suggester
from jeas.assist.notation import revise_prompt
from jeas.assist.project import Workspace
from jeas.assist.rewrite import SEARCH
from jeas.inference.manifest import ADAPTER_FILE, BASE_WEIGHTS_FILE, find_pack
from jeas.inference.session import THREADS
from jeas.inference.weights import Checkpoint, merged
from jeas.text.latex_commands import Macros
from jeas_models.bases import BASES
from jeas_models.corpus import as_prose, read_pairs

app = cyclopts.App(help=__doc__)


@contextlib.contextmanager
def _peer(name: str, model_class: Any, peer_class: Any) -> Iterator[tuple[Any, Editor]]:
    """The shipped weights in CTranslate2, and a server."""
    base = BASES[name].folder()
    model = model_class.from_pretrained(base, dtype="float32")
    weights, adapter = Checkpoint(base / BASE_WEIGHTS_FILE), Checkpoint(find_pack(name).folder / ADAPTER_FILE)
    for key, parameter in model.named_parameters():
        parameter.detach().numpy()[:] = merged(key, weights, adapter)

    class Converter(ctranslate2.converters.TransformersConverter):  # type: ignore[misc]
        def load_model(self, *_: Any, **__: Any) -> Any:
            return model

        def load_tokenizer(self, *arguments: Any, **options: Any) -> Any:
            tokenizer = super().load_tokenizer(*arguments, **options)
            if not tokenizer.unk_token:  # We fetch no tokenizer settings, but the converter needs these.
                tokenizer.bos_token = tokenizer.eos_token = tokenizer.unk_token = "<|endoftext|>"
            return tokenizer

    with tempfile.TemporaryDirectory() as folder:
        Converter(str(base)).convert(f"{folder}/peer", quantization="int8")
        with Editor(Path(folder)) as editor:
            yield peer_class(f"{folder}/peer", compute_type="int8", intra_threads=THREADS), editor


def _milliseconds(work: Callable[[], object]) -> float:
    time.sleep(0.05)  # Lets the other side's threads stop spinning.
    started = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - started)


def _report(**times: list[float]) -> None:
    first = statistics.median(next(iter(times.values())))
    for name, laps in times.items():
        median, slow = statistics.median(laps), statistics.quantiles(laps, n=20)[-1]
        print(f"{name:12} median {median:6.1f} ms  p95 {slow:6.1f} ms  ratio {median / first:.2f}  n={len(laps)}")


@app.command
def rewrite(drafts: Path, count: int = 60) -> None:
    """The first rewrite of each draft. The peer has the same beam, and returns one output."""
    pieces = transformers.T5Tokenizer.from_pretrained(BASES["reviser"].folder())
    ours, theirs = [], []
    with _peer("reviser", transformers.T5ForConditionalGeneration, ctranslate2.Translator) as (peer, editor):
        for draft, _ in read_pairs(drafts)[: count + 1]:
            tab, prompt = editor.open(draft), [*pieces.tokenize(revise_prompt(as_prose(draft))), "</s>"]
            tab.diagnostics()
            ours.append(_milliseconds(functools.partial(tab.actions, "refactor.rewrite", 0, len(draft))))
            theirs.append(_milliseconds(functools.partial(peer.translate_batch, [prompt], beam_size=SEARCH.width)))
    _report(jeas=ours[1:], ctranslate2=theirs[1:])


def _typing(tab: Tab, text: str) -> Iterator[tuple[float, str]]:
    """Type `text`, and time each keystroke that leaves the last suggestion: the others need no model."""
    suggestion = tab.suggestion()

    def keystroke() -> None:
        nonlocal suggestion
        tab.type(character)
        suggestion = tab.suggestion()

    for character in text:
        is_followed = suggestion[:1] == character and len(suggestion) > 1
        lap = _milliseconds(keystroke)
        if not is_followed:
            yield lap, suggestion


def _plain_lines(paper: str) -> list[re.Match[str]]:
    return list(re.finditer(r"(?m)^[A-Z][a-z ,]{40}", paper))


@app.command
def suggest(paper: Path, places: int = 2) -> None:
    """Keystroke to suggestion. The peer gets the same tokens, and makes as many new ones as JEAS shows, plus one."""
    source, ours, theirs = paper.read_text(encoding="utf-8"), [], []
    suggester, workspace = load_suggester(lambda *_: None, True), Workspace()
    pieces = tokenizers.Tokenizer.from_file(str(BASES["completer"].folder() / "tokenizer.json"))
    cached = []
    with _peer("completer", transformers.LlamaForCausalLM, ctranslate2.Generator) as (peer, editor):
        for line in random.Random(0).sample(_plain_lines(source), places):
            tab = editor.open(source[: line.start() + 10])
            tab.diagnostics()
            for lap, suggestion in _typing(tab, line[0][10:]):
                if cursor := cursor_at(workspace.project(None, tab.text, "latex", Macros()), len(tab.text)):
                    prompt = [pieces.id_to_token(token) for token in suggester.prompt(cursor)[0]]
                    own = len(suggester.prompt(cursor._replace(context=[]))[0]) - 1 or 1
                    options = {"max_length": len(pieces.encode(suggestion)) + 1, "include_prompt_in_result": False}
                    generate = functools.partial(peer.generate_batch, **options)
                    ours.append(lap)
                    theirs.append(_milliseconds(functools.partial(generate, [prompt])))
                    cached.append(
                        _milliseconds(functools.partial(generate, [prompt[-own:]], static_prompt=prompt[:-own]))
                    )
    _report(jeas=ours, ctranslate2=theirs, ct2_cached=cached)


@app.command
def busy(paper: Path) -> None:
    """Suggestions at the end of a long file, after its first check and while that is still running."""
    source = paper.read_text(encoding="utf-8") + "\n\nIn this chapter "
    text = "we have seen how the two constructions relate"
    with tempfile.TemporaryDirectory() as folder, Editor(Path(folder)) as editor:
        warm_up = editor.open("Both models are loaded by ")
        warm_up.diagnostics()
        warm_up.suggestion()
        tab = editor.open(source)
        check = editor.ask("textDocument/diagnostic", tab.id)
        during = [
            lap for lap, _ in _typing(tab, text) if not any(m.get("id") == check and "result" in m for m in editor.seen)
        ]
        editor.reply(check)
        tab.type(". In that chapter ")
        _report(idle=[lap for lap, _ in _typing(tab, text)], checking=during)


if __name__ == "__main__":
    app()
