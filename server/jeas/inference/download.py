"""Fetch a base model. This is the only code in JEAS that uses the network."""

from __future__ import annotations

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"

import huggingface_hub
from huggingface_hub.utils.tqdm import tqdm

from jeas.errors import JeasError
from jeas.inference.manifest import BaseFile, Pack, sha256


def already_downloaded(pack: Pack, file: BaseFile) -> Path | None:
    found = huggingface_hub.try_to_load_from_cache(pack.repository, file.name, revision=pack.revision)
    return Path(found) if isinstance(found, str) and sha256(Path(found)) == file.sha256 else None


def by_hand(pack: Pack) -> str:
    files = " and ".join(file.name for file in pack.base_files)
    return (
        f"copy {files} from https://huggingface.co/{pack.repository}/tree/{pack.revision} into a folder"
        f" and run `jeas models prepare {pack.name} --from FOLDER`"
    )


def download(pack: Pack, file: BaseFile, received: Callable[[int], None]) -> Path:
    class Meter(tqdm):
        def __init__(self, **options: Any) -> None:
            super().__init__(**options | {"disable": True})  # type: ignore[no-untyped-call]

        def update(self, n: float | None = 1) -> None:
            received(int(n or 0))

    try:
        # Forced, because a copy that is already in the cache has failed its checksum.
        path = huggingface_hub.hf_hub_download(
            pack.repository, file.name, revision=pack.revision, force_download=True, token=False, tqdm_class=Meter
        )
    except Exception as error:  # The hub, its HTTP client and its storage client each raise their own.
        if isinstance(error, OSError) and error.errno:
            folder = huggingface_hub.constants.HF_HUB_CACHE
            advice = f"Free {file.size // 10**6 + 1} MB there, or set HF_HOME to another folder"
            raise JeasError(f"Cannot save {pack.repository} in {folder}: {error.strerror}. {advice}.") from error
        cause = type(error.__cause__ or error).__name__
        advice = f"Check the network and try again, or {by_hand(pack)}"
        raise JeasError(f"Cannot download {pack.repository} ({cause}). {advice}.") from error
    if sha256(Path(path)) != file.sha256:
        raise JeasError(f"{file.name} of {pack.repository} arrived damaged. Try again, or {by_hand(pack)}.")
    return Path(path)
