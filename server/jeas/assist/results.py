"""What the scoring model found in each sentence, kept between runs so that a thesis reopens at once.

The store holds no text. A sentence is named by its hash, and its faults, whose fixes are words, are encrypted with a
key that only the sentence itself gives.
"""

from __future__ import annotations

import contextlib
import hashlib
import json
import os
import sqlite3
from collections.abc import Iterable, Iterator
from pathlib import Path

import platformdirs

from jeas.assist.checks.fault import Fault
from jeas.inference.manifest import find_pack
from jeas.text.prose import Edit

MOST_SENTENCES = 500_000  # About 30 MB.
_PACKAGE = Path(__file__).parent.parent
_CHECKING_CODE = ("assist/**/*.py", "assist/checks/*.toml", "inference/*.py", "packs/lexicon/*", "text/prose.py")


def results_folder() -> Path:
    return Path(os.environ.get("JEAS_RESULTS_DIR") or platformdirs.user_cache_path("jeas", appauthor=False) / "results")


class Results:
    def __init__(self) -> None:
        self._path = results_folder() / "checks.sqlite"
        # Whatever could change a result is part of every key, so an upgrade never meets an old one.
        self._checker = hashlib.shake_256(find_pack("encoder").digest.encode())
        for path in sorted(path for pattern in _CHECKING_CODE for path in _PACKAGE.glob(pattern)):
            self._checker.update(path.read_bytes())

    @contextlib.contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        self._path.parent.mkdir(0o700, parents=True, exist_ok=True)
        try:
            with contextlib.closing(sqlite3.connect(self._path, timeout=0.2)) as database, database:
                database.execute("PRAGMA synchronous = OFF")
                database.execute("CREATE TABLE IF NOT EXISTS faults (sentence BLOB UNIQUE, sealed BLOB)")
                yield database
        except sqlite3.DatabaseError as error:
            if not isinstance(error, sqlite3.OperationalError):  # Damaged, rather than busy or full.
                self._path.unlink()
            raise

    def _stream(self, purpose: bytes, text: str, length: int) -> bytes:
        hashed = self._checker.copy()
        hashed.update(purpose + text.encode(errors="surrogatepass"))
        return hashed.digest(length)

    def _sealed(self, text: str, content: bytes) -> bytes:
        """Sealing twice opens."""
        return bytes(a ^ b for a, b in zip(content, self._stream(b"seal", text, len(content)), strict=True))

    def recall(self, texts: Iterable[str]) -> dict[str, list[Fault]]:
        """Those that are known. A store that fails only costs time."""
        found = {}
        with contextlib.suppress(OSError, ValueError, sqlite3.Error), self._database() as database:
            for text in texts:
                name = self._stream(b"name", text, 16)
                for (sealed,) in database.execute("SELECT sealed FROM faults WHERE sentence = ?", [name]):
                    faults = (Fault(*fields) for fields in json.loads(self._sealed(text, sealed)))
                    found[text] = [fault._replace(fixes=tuple(map(Edit._make, fault.fixes))) for fault in faults]
        return found

    def keep(self, faults: dict[str, list[Fault]]) -> None:
        rows = [(self._stream(b"name", t, 16), self._sealed(t, json.dumps(f).encode())) for t, f in faults.items()]
        with contextlib.suppress(OSError, sqlite3.Error), self._database() as database:
            database.executemany("INSERT OR REPLACE INTO faults VALUES (?, ?)", rows)
            database.execute("DELETE FROM faults WHERE rowid <= (SELECT max(rowid) FROM faults) - ?", [MOST_SENTENCES])
