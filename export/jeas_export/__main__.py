from __future__ import annotations

from pathlib import Path

import cyclopts

from jeas.errors import JeasError
from jeas_export.pack import export
from jeas_models.bases import BASES


def main(name: str, output: Path, *, run: Path | None = None, checkpoint: Path | None = None) -> None:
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
        raise SystemExit(f"The packs are: {', '.join(BASES)}.")
    try:
        divergence = export(
            BASES[name], checkpoint or BASES[name].folder(), run, output, self_contained=bool(checkpoint)
        )
    except JeasError as error:
        raise SystemExit(str(error)) from error
    print(f"Wrote {output}. It differs from torch by {divergence:.4f} nats a token.")


if __name__ == "__main__":
    cyclopts.run(main)
