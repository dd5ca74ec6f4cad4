"""`jeas models`: list, prepare and remove packs."""

from __future__ import annotations

from pathlib import Path

from rich.table import Table

from jeas.cli.terminal import out, progress_bar
from jeas.errors import JeasError
from jeas.inference import store
from jeas.inference.manifest import Pack, find_pack, installed_packs


def _packs(names: list[str]) -> list[Pack]:
    return [find_pack(name) for name in names or installed_packs()]


def list_packs() -> None:
    table = Table("Pack", "Base model", "Download", "State", box=None, pad_edge=False)
    for pack in _packs([]):
        folder, state = store.prepared_folder(pack), "not prepared"
        if store.is_prepared(pack):
            state = f"ready ({sum(path.stat().st_size for path in folder.iterdir()) / 10**6:.0f} MB)"
        elif folder.exists():
            state = "damaged"
        table.add_row(pack.name, pack.repository, f"{sum(file.size for file in pack.base_files) / 10**6:.0f} MB", state)
    out.print(table)
    out.print(f"\nPrepared packs are kept in {store.cache_folder()}")


def prepare(names: list[str], base_folder: Path | None) -> None:
    for pack in _packs(names):
        with progress_bar() as report:
            store.prepare(pack, report, base_folder=base_folder)
        out.print(f"The {pack.name} is ready.")


def remove(names: list[str]) -> None:
    for pack in _packs(names):
        try:
            with progress_bar() as report:
                store.remove(pack, report)
        except OSError as error:
            raise JeasError(f"Cannot remove the {pack.name}: {error.strerror}. Close your editor first.") from error
        out.print(f"Removed the {pack.name}. To delete its download too: hf cache rm model/{pack.repository}")
