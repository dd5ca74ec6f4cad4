"""What JEAS is timed beside: CTranslate2 (int8, the shipped weights, as many threads), LTeX+ and bare pygls."""

from __future__ import annotations

import functools
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import ctranslate2
import tokenizers
import transformers

from editor import Json, Tab
from jeas.assist.complete import Suggester
from jeas.assist.cursor import Cursor
from jeas.assist.notation import revise_prompt
from jeas.assist.rewrite import SEARCH
from jeas.inference.manifest import ADAPTER_FILE, BASE_WEIGHTS_FILE, find_pack
from jeas.inference.session import THREADS
from jeas.inference.weights import Checkpoint, merged
from jeas_models.bases import BASES
from timing import milliseconds

BARE_SERVER = [sys.executable, "-c", "from pygls.lsp.server import LanguageServer as S; S('bare', '1').start_io()"]


def next_push(tab: Tab) -> Json:
    """LTeX+ names no version, and answers each change with one push."""
    return tab.editor.notice("textDocument/publishDiagnostics")


def _converted(name: str, model_class: Any, peer_class: Any, scratch: Path) -> Callable[[], Any]:
    """A function that loads the peer."""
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

    folder = Converter(str(base)).convert(str(scratch / name), quantization="int8")
    return lambda: peer_class(folder, compute_type="int8", intra_threads=THREADS)


class Reviser:
    def __init__(self, scratch: Path) -> None:
        self._pieces = transformers.T5Tokenizer.from_pretrained(BASES["reviser"].folder())
        self.load = _converted("reviser", transformers.T5ForConditionalGeneration, ctranslate2.Translator, scratch)
        self._model = self.load()

    def time(self, sentences: list[str]) -> float:
        """One output for each, with JEAS's beam. CTranslate2 sorts several by length and runs them in batches."""
        prompts = [[*self._pieces.tokenize(revise_prompt(sentence)), "</s>"] for sentence in sentences]
        return milliseconds(lambda: self._model.translate_batch(prompts, beam_size=SEARCH.width, max_batch_size=16))


class Completer:
    def __init__(self, suggester: Suggester, scratch: Path) -> None:
        self._suggester = suggester
        self._pieces = tokenizers.Tokenizer.from_file(str(BASES["completer"].folder() / "tokenizer.json"))
        self._model = _converted("completer", transformers.LlamaForCausalLM, ctranslate2.Generator, scratch)()

    def time(self, cursor: Cursor, suggestion: str) -> float:
        """On the same tokens, the earlier sentences cached, for as many new ones as JEAS shows and one more."""
        prompt = [self._pieces.id_to_token(token) for token in self._suggester.prompt(cursor)[0]]
        own = len(self._suggester.prompt(cursor._replace(context=[]))[0]) - 1 or 1
        options = {"max_length": len(self._pieces.encode(suggestion)) + 1, "include_prompt_in_result": False}
        generate = functools.partial(self._model.generate_batch, [prompt[-own:]], static_prompt=prompt[:-own])
        return milliseconds(lambda: generate(**options))
