"""The pipeline's last step: from a run to a pack."""

from __future__ import annotations

from pathlib import Path

from jeas.errors import JeasError
from jeas_export.pack import export
from jeas_models.bases import BASES


def export_pack(name: str, output: Path, *, run: Path | None = None, checkpoint: Path | None = None) -> None:
    """Export a pack and check it against torch.

    Parameters
    ----------
    name
        Which pack, as `jeas models` lists them.
    output
        The pack's folder.
    run
        A training run, whose adapter goes into the pack.
    checkpoint
        A full checkpoint (from `save_pretrained`, with its tokenizer file) in place of the base model.
        The pack is then self-contained.
    """
    if name not in BASES:
        raise JeasError(f"The packs are: {', '.join(BASES)}.")
    divergence = export(BASES[name], checkpoint or BASES[name].folder(), run, output, self_contained=bool(checkpoint))
    print(f"Wrote {output}. It differs from torch by {divergence:.4f} nats a token.")
