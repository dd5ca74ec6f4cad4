"""A pack's manifest: what it holds, which base model it needs, and how to make its weights."""

from __future__ import annotations

import hashlib
import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from jeas.errors import JeasError

FORMAT = 1
MANIFEST_FILE, ADAPTER_FILE, WEIGHTS_FILE = "manifest.json", "adapter.safetensors", "weights.bin"
BASE_WEIGHTS_FILE = "model.safetensors"
SHIPPED_PACKS = Path(__file__).parent.parent / "packs"

Layout = Literal["float", "rows", "columns", "blocks"]


class BaseFile(NamedTuple):
    name: str
    size: int
    sha256: str


class Tensor(NamedTuple):
    """Checkpoint tensors that are stacked, stored in `layout`, and written at `offsets` of the weights file."""

    sources: list[str]
    layout: Layout
    offsets: list[int]


@dataclass(frozen=True)
class Pack:
    folder: Path
    digest: str
    files: dict[str, str]  # name: SHA-256
    repository: str
    revision: str
    base_files: list[BaseFile]
    tensors: list[Tensor]

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def is_self_contained(self) -> bool:
        return WEIGHTS_FILE in self.files


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def read_pack(folder: Path) -> Pack:
    try:
        content = (folder / MANIFEST_FILE).read_bytes()
        manifest = json.loads(content)
        if manifest["format"] > FORMAT:
            raise JeasError(f"The pack {folder} was made by a newer JEAS. Upgrade JEAS to use it.")
        base = manifest["base"]
        return Pack(
            folder=folder,
            digest=hashlib.sha256(json.dumps([manifest["files"], base]).encode()).hexdigest()[:16],
            files=manifest["files"],
            repository=base["repository"],
            revision=base["revision"],
            base_files=[BaseFile(**file) for file in base["files"]],
            tensors=[Tensor(*tensor) for tensor in manifest["tensors"]],
        )
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise JeasError(f"Cannot read the pack {folder} ({error}). Reinstall JEAS, or export it again.") from error


def installed_packs() -> dict[str, Path]:
    """The shipped packs by name. One of the same name in `JEAS_PACKS_DIR` takes its place."""
    homes = [SHIPPED_PACKS, *([Path(own)] if (own := os.environ.get("JEAS_PACKS_DIR")) else [])]
    return {path.parent.name: path.parent for home in homes for path in sorted(home.glob(f"*/{MANIFEST_FILE}"))}


def find_pack(name: str) -> Pack:
    packs = installed_packs()
    if name not in packs:
        raise JeasError(f"There is no pack called {name!r}. The packs are: {', '.join(packs)}.")
    return read_pack(packs[name])
