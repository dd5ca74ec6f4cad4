"""Read a user's file, and replace it without ever risking its contents."""

from __future__ import annotations

import itertools
import os
import shutil
import uuid
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import charset_normalizer

from jeas.errors import JeasError
from jeas.text.document import MAX_CHARACTERS

MAX_BYTES = 4 * MAX_CHARACTERS
# With Western code pages allowed too, a mostly English Shift_JIS file is taken for one of them.
_ENCODINGS = ["utf_8", "utf_16", "cp932", "euc_jp"]


@dataclass(frozen=True)
class TextFile:
    content: bytes
    encoding: str
    text: str  # With its BOM and line ends, so that it encodes to `content` again.


def decode(content: bytes) -> TextFile:
    if len(content) > MAX_BYTES:
        raise JeasError(f"it is larger than {MAX_BYTES // 10**6} MB; split it into chapters")
    match = charset_normalizer.from_bytes(
        content, cp_isolation=_ENCODINGS, threshold=1, preemptive_behaviour=False
    ).best()
    encoding = match.encoding if match else ""
    if encoding == "utf_16":
        encoding += "_be" if content.startswith(b"\xfe") else "_le"
    if "\0" in (text := content.decode(encoding or "latin_1")):
        raise JeasError("it is a binary file, not text")
    if not match:
        raise JeasError("it is not in UTF-8, UTF-16, Shift_JIS or EUC-JP; save it as UTF-8")
    return TextFile(content, encoding, text)


def read_file(path: Path) -> TextFile:
    try:
        with path.open("rb") as file:
            return decode(file.read(MAX_BYTES + 1))
    except OSError as error:
        raise JeasError(str(error.strerror).lower()) from error


def write_atomically(path: Path, content: bytes | Iterable[bytes], *, like: Path | None = None) -> None:
    """A kill or a full disk leaves what was there. Permissions are those of `like`, or of the old file."""
    like, partial = like or path, path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}")
    try:
        with partial.open("xb") as file:
            if like.exists():
                shutil.copymode(like, partial)
            file.writelines([content] if isinstance(content, bytes) else content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def free_backup_name(path: Path) -> Path:
    names = (path.with_name(f"{path.name}.bak{number or ''}") for number in itertools.count())
    return next(name for name in names if not os.path.lexists(name))


def replace_file(path: Path, old: TextFile, text: str) -> Path:
    """Write `text` as `old` was written, and return where the old file now is."""
    path = path.resolve()  # A symbolic link stays one.
    try:
        if old.text.encode(old.encoding) != old.content:
            raise JeasError(f"saving it as {old.encoding} would alter other characters; convert it to UTF-8")
        content = text.encode(old.encoding)
        if not os.access(path, os.W_OK):
            raise JeasError("it is read-only")
        if path.read_bytes() != old.content:
            raise JeasError("it changed while JEAS was working, so it was left alone; run the command again")
        backup = free_backup_name(path)
        write_atomically(backup, old.content, like=path)
        write_atomically(path, content)
    except UnicodeEncodeError as error:
        raise JeasError(f"{old.encoding} cannot hold {error.object[error.start]!r}; convert it to UTF-8") from error
    except OSError as error:
        raise JeasError(f"cannot write it ({str(error.strerror).lower()}), so it was left alone") from error
    return backup
