"""A scripted editor: it drives a real `jeas-lsp` over stdio, for the tests and the benchmarks."""

from __future__ import annotations

import itertools
import json
import os
import queue
import re
import subprocess
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

Json = Any
SERVER = [sys.executable, "-c", "from jeas.lsp.main import main; main()", "--stdio"]
JEAS = [sys.executable, "-c", "import sys; from jeas.cli.main import main; sys.exit(main())"]
TIMEOUT_SECONDS = 600  # A first request may have to download a model.


def capabilities(encoding: str = "utf-16", *, pulls: bool = True) -> Json:
    """Those of VS Code or, without `pulls`, of an editor that lacks pulled diagnostics and ghost text."""
    modern: Json = {"diagnostic": {}, "inlineCompletion": {}} if pulls else {}
    return {
        "general": {"positionEncodings": [encoding]},
        "window": {"workDoneProgress": True},
        "workspace": {"workspaceEdit": {"documentChanges": True}},
        "textDocument": {"codeAction": {"resolveSupport": {"properties": ["edit"]}}, **modern},
    }


class Editor:
    def __init__(
        self,
        folder: Path,
        can: Json = None,
        env: dict[str, str] | None = None,
        command: list[str] = SERVER,
        **hello: Json,
    ) -> None:
        self.folder, self.seen = folder, list[Json]()
        self._ids, self._inbox = itertools.count(1), queue.Queue[Json]()
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(command, stdin=pipe, stdout=pipe, env=os.environ | (env or {}))
        threading.Thread(target=self._listen, daemon=True).start()
        hello = {"processId": os.getpid(), "rootUri": folder.as_uri(), "capabilities": can or capabilities(), **hello}
        self.offers = self.request("initialize", hello)["capabilities"]
        self.send(method="initialized", params={})

    def __enter__(self) -> Editor:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.wait()

    def _listen(self) -> None:
        stream = self.process.stdout
        assert stream
        while header := stream.readline():
            while stream.readline().strip():
                pass
            self._inbox.put(json.loads(stream.read(int(header.split(b":")[1]))))
        self._inbox.put(None)

    def send(self, **message: Json) -> None:
        assert self.process.stdin
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(f"Content-Length: {len(body)}\r\n\r\n".encode() + body)
        self.process.stdin.flush()

    def wait_for(self, wanted: Callable[[Json], object]) -> Json:
        """Take the first message that is wanted. The others stay in `seen`."""
        for index in itertools.count():
            if index == len(self.seen):
                message = self._inbox.get(timeout=TIMEOUT_SECONDS)
                assert message, "The server has ended."
                if "method" in message and "id" in message:
                    is_for_settings = message["method"] == "workspace/configuration"  # Only a peer asks.
                    self.send(
                        id=message["id"], result=[{}] * len(message["params"]["items"]) if is_for_settings else None
                    )
                self.seen.append(message)
            if wanted(self.seen[index]):
                return self.seen.pop(index)
        raise AssertionError

    def ask(self, method: str, params: Json) -> int:
        self.send(id=(number := next(self._ids)), method=method, params=params)
        return number

    def reply(self, number: int) -> Json:
        return self.wait_for(lambda message: "method" not in message and message["id"] == number)

    def request(self, method: str, params: Json) -> Json:
        reply = self.reply(self.ask(method, params))
        assert "error" not in reply, reply["error"]
        return reply["result"]

    def notice(self, method: str) -> Json:
        return self.wait_for(lambda message: message.get("method") == method)["params"]

    def open(self, text: str, name: str | None = None) -> Tab:
        return Tab(self, (self.folder / (name or f"draft{next(self._ids)}.tex")).as_uri(), text)


class Tab:
    """An open document. Callers use string offsets."""

    def __init__(self, editor: Editor, uri: str, text: str) -> None:
        self.editor, self.uri, self.text, self.version = editor, uri, text, 1
        self.id = {"textDocument": {"uri": uri}}
        codecs = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
        self._codec, self._width = codecs[editor.offers.get("positionEncoding", "utf-16")]
        item = {"uri": uri, "languageId": "latex" if uri.endswith(".tex") else "", "version": 1, "text": text}
        editor.send(method="textDocument/didOpen", params={"textDocument": item})

    def position(self, offset: int) -> Json:
        line = self.text[self.text.rfind("\n", 0, offset) + 1 : offset]
        return {"line": self.text.count("\n", 0, offset), "character": len(line.encode(self._codec)) // self._width}

    def range(self, start: int, end: int) -> Json:
        return {"start": self.position(start), "end": self.position(end)}

    def span(self, item: Json) -> tuple[int, int]:
        lines = [0, *(found.end() for found in re.finditer("\n", self.text))]

        def offset(line: int, character: int) -> int:
            return lines[line] + len(
                self.text[lines[line] :].encode(self._codec)[: character * self._width].decode(self._codec)
            )

        return offset(**item["range"]["start"]), offset(**item["range"]["end"])

    def replace(self, start: int, end: int, text: str) -> None:
        change = {"range": self.range(start, end), "text": text}
        self.text, self.version = self.text[:start] + text + self.text[end:], self.version + 1
        sync = self.editor.offers["textDocumentSync"]
        if (sync["change"] if isinstance(sync, dict) else sync) == 1:  # LTeX+ wants the whole text.
            change = {"text": self.text}
        params = {"textDocument": {"uri": self.uri, "version": self.version}, "contentChanges": [change]}
        self.editor.send(method="textDocument/didChange", params=params)

    def close(self) -> None:
        self.editor.send(method="textDocument/didClose", params=self.id)

    def type(self, text: str) -> None:
        self.replace(len(self.text), len(self.text), text)

    def diagnostics(self) -> Json:
        return self.editor.request("textDocument/diagnostic", self.id)["items"]

    def pushed(self) -> Json:
        def is_current(message: Json) -> bool:
            params = message.get("params") or {}
            return "diagnostics" in params and (params["uri"], params.get("version")) == (self.uri, self.version)

        return self.editor.wait_for(is_current)["params"]["diagnostics"]

    def action_params(self, kind: str, start: int, end: int, trigger: int = 1) -> Json:
        context = {"diagnostics": [], "only": [kind], "triggerKind": trigger}
        return {**self.id, "range": self.range(start, end), "context": context}

    def actions(self, kind: str, start: int, end: int | None = None, trigger: int = 1) -> Json:
        return self.editor.request("textDocument/codeAction", self.action_params(kind, start, end or start, trigger))

    def after(self, action: Json) -> str:
        """The text as the action would leave it."""
        (change,) = action["edit"]["documentChanges"]
        assert change["textDocument"] == {"uri": self.uri, "version": self.version}
        text = self.text
        for edit in reversed(change["edits"]):
            start, end = self.span(edit)
            text = text[:start] + edit["newText"] + text[end:]
        return text

    def suggestion(self, offset: int | None = None) -> str:
        position = self.position(len(self.text) if offset is None else offset)
        params = {**self.id, "position": position, "context": {"triggerKind": 2}}
        items = self.editor.request("textDocument/inlineCompletion", params)
        return str(items[0]["insertText"]) if items else ""
