"""The graph of `jeas/inference/probe.onnx`: one product of 8-bit matrices."""

from __future__ import annotations

from onnx import TensorProto, helper


def probe() -> bytes:
    kinds = {"left": TensorProto.UINT8, "right": TensorProto.INT8, "product": TensorProto.INT32}
    *inputs, output = (helper.make_tensor_value_info(name, kind, None) for name, kind in kinds.items())
    graph = helper.make_graph(
        [helper.make_node("MatMulInteger", ["left", "right"], ["product"])], "probe", inputs, [output]
    )
    return bytes(
        helper.make_model(graph, opset_imports=[helper.make_opsetid("", 23)], ir_version=11).SerializeToString()
    )
