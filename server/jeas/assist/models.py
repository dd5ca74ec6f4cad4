"""Load a model by its job, preparing its pack first if need be. Slow imports wait until then."""

from __future__ import annotations

import functools
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from jeas.assist.complete import Suggester
    from jeas.assist.grading.worksheet import Tutor
    from jeas.inference.encoder import Encoder
    from jeas.inference.reviser import Reviser
    from jeas.inference.store import Report


def _prepared(name: str, report: Report, may_download: bool) -> Path:
    from jeas.inference import manifest, store

    return store.prepare(manifest.find_pack(name), report, may_download=may_download)


def load_reviser(report: Report, may_download: bool) -> Reviser:
    from jeas.inference.reviser import Reviser

    return Reviser(_prepared("reviser", report, may_download))


def load_encoder(report: Report, may_download: bool) -> Encoder:
    from jeas.inference.encoder import Encoder

    return Encoder(_prepared("encoder", report, may_download))


@functools.cache
def tutor_for(encoder: Encoder) -> Tutor:
    from jeas.assist.grading.worksheet import Tutor

    return Tutor(encoder)


def load_suggester(report: Report, may_download: bool) -> Suggester:
    from jeas.assist.complete import Suggester
    from jeas.inference.completer import Completer

    return Suggester(Completer(_prepared("completer", report, may_download)))
