"""The user's cache of prepared packs: filled on first use, atomically and under a lock."""

from __future__ import annotations

import contextlib
import json
import os
import shutil
import time
import zlib
from collections.abc import Callable
from pathlib import Path

import filelock
import platformdirs

from jeas.errors import JeasError
from jeas.inference.manifest import ADAPTER_FILE, BASE_WEIGHTS_FILE, WEIGHTS_FILE, Pack, sha256

Report = Callable[[str, float], None]  # What is going on, and the share of it that is done.
_RECEIPT_FILE = "receipt.json"
_UNUSED_SECONDS = 30 * 24 * 3600


def cache_folder() -> Path:
    return Path(os.environ.get("JEAS_MODELS_DIR") or platformdirs.user_cache_path("jeas", appauthor=False) / "models")


def prepared_folder(pack: Pack) -> Path:
    return pack.folder if pack.is_self_contained else cache_folder() / pack.name / pack.digest


def _checksums(folder: Path) -> dict[str, int]:
    """CRC-32, since this runs at every start and guards against accidents only."""
    sums = {path.name: 0 for path in folder.iterdir() if path.name != _RECEIPT_FILE and path.name[0] != "."}
    for name in sums:
        with (folder / name).open("rb") as file:
            while chunk := file.read(1 << 20):
                sums[name] = zlib.crc32(chunk, sums[name])
    return sums


def is_prepared(pack: Pack) -> bool:
    folder = prepared_folder(pack)
    try:
        return pack.is_self_contained or bool(json.loads((folder / _RECEIPT_FILE).read_bytes()) == _checksums(folder))
    except (OSError, ValueError):
        return False


def prepare(pack: Pack, report: Report, *, may_download: bool = True, base_folder: Path | None = None) -> Path:
    """The folder from which the pack runs. A missing or damaged one is made afresh."""
    folder = prepared_folder(pack)
    if pack.is_self_contained:
        _verify(pack)
    elif not is_prepared(pack):
        try:
            with _lock(pack, report):
                if not is_prepared(pack):
                    _verify(pack)
                    base = _from_folder(pack, base_folder) if base_folder else _from_hub(pack, report, may_download)
                    _build(pack, base, report)
        except OSError as error:
            size = max(pack.tensors[-1].offsets) // 10**6 + 5
            advice = f"It needs {size} MB there; JEAS_MODELS_DIR names another folder"
            raise JeasError(f"Cannot store the {pack.name} in {cache_folder()}: {error.strerror}. {advice}.") from error
    if not pack.is_self_contained:
        _drop_unused_versions(folder)
    return folder


def _drop_unused_versions(folder: Path) -> None:
    """Not every other version is an old one: a second JEAS, or a pack of the user's own, may be using it."""
    with contextlib.suppress(OSError):  # A shared cache may be read-only.
        (folder / _RECEIPT_FILE).touch()
        for receipt in folder.parent.glob(f"*/{_RECEIPT_FILE}"):
            if time.time() - receipt.stat().st_mtime > _UNUSED_SECONDS:
                shutil.rmtree(receipt.parent)


def remove(pack: Pack, report: Report) -> None:
    """Delete every prepared version of the pack."""
    with _lock(pack, report):
        if (cache_folder() / pack.name).exists():
            shutil.rmtree(cache_folder() / pack.name)


def _lock(pack: Pack, report: Report) -> filelock.BaseFileLock:
    cache_folder().mkdir(parents=True, exist_ok=True)
    lock = filelock.FileLock(cache_folder() / f"{pack.name}.lock")
    try:
        lock.acquire(blocking=False)
        lock.release()
    except filelock.Timeout:
        report(f"Waiting for another JEAS that is preparing the {pack.name}", 0)
    return lock


def _verify(pack: Pack) -> None:
    for name, checksum in pack.files.items():
        if not (pack.folder / name).is_file() or sha256(pack.folder / name) != checksum:
            raise JeasError(f"{pack.folder / name} is missing or damaged. Reinstall JEAS, or export the pack again.")


def _from_folder(pack: Pack, folder: Path) -> dict[str, Path]:
    # One folder may hold several base models, each in a subfolder.
    candidates = {file: [*folder.glob(file.name), *folder.glob(f"*/{file.name}")] for file in pack.base_files}
    found = {}
    for file, paths in candidates.items():
        path = next((p for p in paths if p.stat().st_size == file.size and sha256(p) == file.sha256), None)
        if path is None:
            raise JeasError(f"{folder} holds no intact {file.name} of {pack.repository} at revision {pack.revision}.")
        found[file.name] = path
    return found


def _from_hub(pack: Pack, report: Report, may_download: bool) -> dict[str, Path]:
    from jeas.inference import download

    found = {file.name: path for file in pack.base_files if (path := download.already_downloaded(pack, file))}
    missing = [file for file in pack.base_files if file.name not in found]
    total, done = sum(file.size for file in missing), 0
    size = f"{max(1, round(total / 10**6))} MB"
    if missing and not may_download:
        raise JeasError(
            f"The {pack.name} needs {pack.repository} ({size}), and downloads are turned off."
            f" Run `jeas models prepare {pack.name}`, or {download.by_hand(pack)}."
        )

    def received(count: int) -> None:
        nonlocal done
        done += count
        report(f"Downloading {pack.repository} for the {pack.name} ({size}, once only)", min(1, done / total))

    for file in missing:
        received(0)
        found[file.name] = download.download(pack, file, received)
    return found


def _build(pack: Pack, base: dict[str, Path], report: Report) -> None:
    from jeas.inference.weights import Checkpoint, write_weights

    folder = prepared_folder(pack)
    partial = folder.with_name("partial")
    for leftover in (folder, partial):
        shutil.rmtree(leftover, ignore_errors=True)
    partial.mkdir(parents=True)
    try:
        for name, path in ({name: pack.folder / name for name in pack.files} | base).items():
            if name not in (ADAPTER_FILE, BASE_WEIGHTS_FILE):
                shutil.copyfile(path, partial / name)
        write_weights(
            partial / WEIGHTS_FILE,
            pack.tensors,
            Checkpoint(base[BASE_WEIGHTS_FILE]),
            Checkpoint(pack.folder / ADAPTER_FILE) if ADAPTER_FILE in pack.files else None,
            lambda share: report(f"Preparing the {pack.name}", share),
        )
        (partial / _RECEIPT_FILE).write_text(json.dumps(_checksums(partial)), encoding="utf-8")
        partial.rename(folder)
    finally:
        shutil.rmtree(partial, ignore_errors=True)
