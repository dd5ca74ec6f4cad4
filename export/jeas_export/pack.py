"""Turn a torch checkpoint into a pack, and check the pack against torch."""

from __future__ import annotations

import json
import shutil
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import torch
from transformers import AutoConfig

from jeas.errors import JeasError
from jeas.inference.manifest import ADAPTER_FILE, BASE_WEIGHTS_FILE, FORMAT, MANIFEST_FILE, WEIGHTS_FILE, sha256
from jeas.inference.weights import Checkpoint, write_weights
from jeas_export import llama, roberta, t5
from jeas_export.graph import WeightPlan
from jeas_models.bases import BaseModel
from jeas_models.training import RECORD_FILE, load_with_adapter

_ARCHITECTURES: dict[str, Any] = {"t5": t5, "roberta": roberta, "llama": llama}
MAX_DIVERGENCE = 0.02  # Mean KL divergence from torch, in nats a token.
_SENTENCES = [  # Of unlike lengths, so that a frozen shape would show.
    "It works.",
    "We compare three methods on the same data.",
    "Although the second experiment used fewer samples than the first, its results, which Table 2 lists in full, "
    "suggest that the effect of temperature on the growth rate is smaller than earlier studies have assumed.",
]


def export(base: BaseModel, checkpoint: Path, run: Path | None, output: Path, *, self_contained: bool) -> float:
    """Write the pack of `checkpoint` plus the adapter in `run`, and return its divergence from torch."""
    config = AutoConfig.from_pretrained(checkpoint)
    architecture = _ARCHITECTURES[config.model_type]
    adapter = run / ADAPTER_FILE if run else None
    plan = WeightPlan(Checkpoint(checkpoint / BASE_WEIGHTS_FILE), Checkpoint(adapter) if adapter else None)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        graphs = architecture.graphs(plan, config)
        for name, graph in graphs.items():
            graph.save(folder / name)
        shutil.copyfile(checkpoint / base.tokenizer_file, folder / base.tokenizer_file)
        write_weights(folder / WEIGHTS_FILE, plan.tensors, plan.base, plan.adapter, lambda share: None)
        divergence = _divergence(architecture, load_with_adapter(architecture.TORCH_CLASS, checkpoint, adapter), folder)
        if not divergence <= MAX_DIVERGENCE:
            raise JeasError(f"The pack differs from torch by {divergence:.3f} nats a token, so it was not written.")
        files = (
            [*folder.iterdir()] if self_contained else [*(folder / name for name in graphs), *filter(None, [adapter])]
        )
        output.mkdir(parents=True, exist_ok=True)
        checksums = {path.name: sha256(shutil.copyfile(path, output / path.name)) for path in sorted(files)}

    needed = [] if self_contained else [checkpoint / BASE_WEIGHTS_FILE, checkpoint / base.tokenizer_file]
    base_files = [{"name": path.name, "size": path.stat().st_size, "sha256": sha256(path)} for path in needed]
    manifest = {
        "format": FORMAT,
        "base": {"repository": base.repository, "revision": base.revision, "files": base_files},
        "files": checksums,
        "training": json.loads((run / RECORD_FILE).read_bytes()) if run else None,
        "divergence_from_torch": round(divergence, 5),
        "tensors": plan.tensors,
    }
    entries = ",\n".join(f" {json.dumps(key)}: {json.dumps(value)}" for key, value in manifest.items())
    (output / MANIFEST_FILE).write_text(f"{{\n{entries}\n}}\n", encoding="utf-8")
    return divergence


@torch.no_grad()
def _divergence(architecture: Any, model: Any, folder: Path) -> float:
    pairs = architecture.both_ways(model, folder, _SENTENCES)
    return float(np.concatenate([(np.exp(expected) * (expected - got)).sum(-1) for expected, got in pairs]).mean())
