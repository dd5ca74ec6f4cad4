"""Build ONNX graphs whose weights stay outside, in the file that `jeas` makes from a checkpoint."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from jeas.inference.manifest import WEIGHTS_FILE, Layout, Tensor
from jeas.inference.weights import Checkpoint, block_size, lay_out, merged

FLOAT, INT, BOOL = TensorProto.FLOAT, TensorProto.INT64, TensorProto.BOOL
_ALIGNMENT = 64
_MICROSOFT_OPERATORS = {
    "MultiHeadAttention",
    "MatMulNBits",
    "MatMulIntegerToFloat",
    "FastGelu",
    "BiasGelu",
    "FusedMatMul",
}


class WeightPlan:
    """Where each tensor will lie in the weights file. The graphs of one pack share it."""

    def __init__(self, base: Checkpoint, adapter: Checkpoint | None) -> None:
        self.base, self.adapter = base, adapter
        self.tensors: list[Tensor] = []
        self._placed: dict[str, list[TensorProto]] = {}
        self._size = 0

    def place(self, sources: Sequence[str], layout: Layout) -> list[TensorProto]:
        name = f"{sources[0]}:{layout}"
        if name not in self._placed:
            weight = np.concatenate([merged(source, self.base, self.adapter) for source in sources])
            self._placed[name], offsets = [], []
            for part, array in enumerate(lay_out(weight, layout)):
                kind = helper.np_dtype_to_tensor_dtype(array.dtype)
                tensor = TensorProto(name=f"{name}:{part}", data_type=kind, dims=array.shape)
                tensor.data_location = TensorProto.EXTERNAL
                for key, value in {"location": WEIGHTS_FILE, "offset": self._size, "length": array.nbytes}.items():
                    tensor.external_data.add(key=key, value=str(value))
                self._placed[name].append(tensor)
                offsets.append(self._size)
                self._size += array.nbytes + -array.nbytes % _ALIGNMENT
            self.tensors.append(Tensor(list(sources), layout, offsets))
        return self._placed[name]


class Graph:
    def __init__(self, plan: WeightPlan) -> None:
        self._plan, self._numbers = plan, itertools.count()
        self._nodes: list[onnx.NodeProto] = []
        self._initializers: dict[str, TensorProto] = {}
        self._inputs: list[onnx.ValueInfoProto] = []
        self._outputs: list[onnx.ValueInfoProto] = []

    def input(self, name: str, kind: int, shape: Sequence[int | str]) -> str:
        self._inputs.append(helper.make_tensor_value_info(name, kind, shape))
        return name

    def output(self, name: str, value: str, kind: int = FLOAT) -> None:
        self._nodes.append(helper.make_node("Identity", [value], [name]))
        self._outputs.append(helper.make_tensor_value_info(name, kind, None))

    def ops(self, operator: str, count: int, *inputs: Any, **attributes: Any) -> list[str]:
        """Add a node with `count` results. An input that is not a name becomes a constant."""
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        results = [f"{operator}{next(self._numbers)}" for _ in range(count)]
        domain = "com.microsoft" if operator in _MICROSOFT_OPERATORS else None
        self._nodes.append(helper.make_node(operator, names, results, domain=domain, **attributes))
        return results

    def op(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        return self.ops(operator, 1, *inputs, **attributes)[0]

    def either(self, condition: str, then: Callable[[], str], otherwise: Callable[[], str]) -> str:
        """Only the nodes of the chosen branch are run."""
        outer, branches = self._nodes, {}
        for name, build in {"then_branch": then, "else_branch": otherwise}.items():
            self._nodes = []
            result = helper.make_tensor_value_info(build(), FLOAT, None)
            branches[name] = helper.make_graph(self._nodes, name, [], [result])
        self._nodes = outer
        return self.op("If", condition, **branches)

    def adapter_share(self, x: str, layer: str) -> str:
        """What the adapter adds to a layer's output."""
        for half in "AB":
            x = self.op("FusedMatMul", x, self.weight(f"{layer}.lora_{half}.weight"), transB=1)
        return x

    def has_adapter(self, layer: str) -> bool:
        return bool(self._plan.adapter and f"{layer}.lora_A.weight" in self._plan.adapter)

    def _constant(self, value: Any) -> str:
        name = f"constant{len(self._initializers)}"
        array = np.asarray(value, np.float32 if isinstance(value, float) else None)
        self._initializers[name] = numpy_helper.from_array(array, name)
        return name

    def _weights(self, sources: Sequence[str], layout: Layout) -> list[TensorProto]:
        tensors = self._plan.place(sources, layout)
        self._initializers |= {tensor.name: tensor for tensor in tensors}
        return tensors

    def weight(self, *sources: str) -> str:
        return self._weights(sources, "float")[0].name

    def embed(self, tokens: str, source: str) -> str:
        values, scales = (self.op("Gather", table.name, tokens) for table in self._weights([source], "rows"))
        return self.op("Mul", self.op("Cast", values, to=FLOAT), self.op("Unsqueeze", scales, [-1]))

    def block_linear(self, x: str, *sources: str) -> str:
        """A scale per block of each row: it survives outliers, and is the fastest on a few tokens."""
        values, scales = self._weights(sources, "blocks")
        outputs, inputs = values.dims[0], values.dims[1] * values.dims[2]
        shape = {"K": inputs, "N": outputs, "bits": 8, "block_size": block_size(inputs)}
        return self.op("MatMulNBits", x, values.name, scales.name, accuracy_level=4, **shape)

    def row_linear(self, x: str, peaks: str, *sources: str) -> str:
        """A scale per row: twice as fast on many tokens. ONNX's own dynamic scale would mix a batch's sentences.

        `x` is (rows, width), and `peaks` holds the greatest magnitude in each row.
        """
        values, scales = self._weights(sources, "columns")
        steps, zero = self.op("Mul", peaks, 1 / 127), np.uint8(128)
        quantised = self.op("QuantizeLinear", x, steps, self.op("Expand", zero, self.op("Shape", steps)), axis=0)
        product = self.op("MatMulIntegerToFloat", quantised, values.name, 1.0, scales.name, zero)
        return self.op("Mul", product, self.op("Unsqueeze", steps, [1]))

    def float_rows(self, inputs: Sequence[int], *sources: str) -> str:
        """The weights of `row_linear` for these inputs alone."""
        values, scales = self._weights(sources, "columns")
        return self.op("Mul", self.op("Cast", self.op("Gather", values.name, inputs), to=FLOAT), scales.name)

    def rms_norm(self, x: str, source: str, epsilon: float) -> str:
        return self.op("RMSNormalization", x, self.weight(source), epsilon=epsilon)

    def wanted(self, x: str) -> str:
        """From (1, new, width) to the rows whose next token a decoder is asked for."""
        return self.op("Gather", self.op("Squeeze", x, [0]), self.input("wanted", INT, ["wanted"]))

    def save(self, path: Path) -> None:
        graph = helper.make_graph(self._nodes, path.stem, self._inputs, self._outputs, [*self._initializers.values()])
        opsets = [helper.make_opsetid("", 23), helper.make_opsetid("com.microsoft", 1)]
        path.write_bytes(helper.make_model(graph, opset_imports=opsets, ir_version=11).SerializeToString())
