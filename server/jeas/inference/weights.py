"""Merge an adapter into its base model and store the result in 8 bits, with NumPy alone."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from jeas.inference.manifest import Layout, Tensor

Floats = NDArray[np.float32]


class Checkpoint:
    """A safetensors file, read one tensor at a time. The library's NumPy reader lacks bfloat16."""

    def __init__(self, path: Path) -> None:
        self._path = path
        with path.open("rb") as file:
            header_size = int.from_bytes(file.read(8), "little")
            self._header: dict[str, Any] = json.loads(file.read(header_size))
        self._data_start = 8 + header_size

    def __contains__(self, name: str) -> bool:
        return name in self._header

    def shape(self, name: str) -> list[int]:
        return list(self._header[name]["shape"])

    def __getitem__(self, name: str) -> Floats:
        entry = self._header[name]
        dtype = {"F32": "<f4", "F16": "<f2", "BF16": "<u2"}[entry["dtype"]]
        offset = self._data_start + entry["data_offsets"][0]
        values = np.fromfile(self._path, dtype, int(np.prod(entry["shape"])), offset=offset).reshape(entry["shape"])
        if entry["dtype"] == "BF16":
            return (values.astype(np.uint32) << 16).view(np.float32)
        return values.astype(np.float32, copy=False)


def merged(name: str, base: Checkpoint, adapter: Checkpoint | None) -> Floats:
    if adapter and name in adapter:
        return adapter[name]
    layer = name.removesuffix(".weight")
    if adapter and f"{layer}.lora_A.weight" in adapter:
        return base[name] + adapter[f"{layer}.lora_B.weight"] @ adapter[f"{layer}.lora_A.weight"]
    return base[name]


def block_size(inputs: int) -> int:
    return next(size for size in (128, 64, 32, 16) if inputs % size == 0)


def lay_out(weight: Floats, layout: Layout) -> list[NDArray[Any]]:
    """The arrays that stand for an (outputs, inputs) weight: itself, or 8-bit values and their scales."""
    if layout == "float":
        return [weight]
    if layout == "blocks":
        weight = weight.reshape(len(weight), -1, block_size(weight.shape[1]))
    scales = np.maximum(np.abs(weight).max(axis=-1), 1e-12) / 127
    values = np.rint(weight / scales[..., None]).astype(np.int8)
    if layout == "blocks":
        return [values.view(np.uint8) ^ 0x80, scales]  # MatMulNBits counts from 128.
    return [values.T if layout == "columns" else values, scales]


def write_weights(
    path: Path,
    tensors: Sequence[Tensor],
    base: Checkpoint,
    adapter: Checkpoint | None,
    advance: Callable[[float], None],
) -> None:
    with path.open("wb") as file:
        for done, tensor in enumerate(tensors, 1):
            weight = np.concatenate([merged(name, base, adapter) for name in tensor.sources])
            for array, offset in zip(lay_out(weight, tensor.layout), tensor.offsets, strict=True):
                file.seek(offset)
                file.write(array.tobytes())
            advance(done / len(tensors))
