"""A Llama-style language model as one decoder step."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import torch
from transformers import LlamaForCausalLM

from jeas.inference.completer import Completer
from jeas.inference.session import Array
from jeas_export.graph import FLOAT, INT, Graph, WeightPlan

TORCH_CLASS = LlamaForCausalLM
_WORDS = "model.embed_tokens.weight"  # Tied: also the output layer.


def graphs(plan: WeightPlan, config: Any) -> dict[str, Graph]:
    graph, epsilon = Graph(plan), config.rms_norm_eps
    heads, groups, size = config.num_attention_heads, config.num_key_value_heads, config.head_dim
    x = graph.embed(graph.input("tokens", INT, [1, "new"]), _WORDS)  # (1, new, width)
    distances = graph.input("distances", INT, ["new", "total"])
    mask = graph.op("Where", graph.op("Less", distances, 0), -1e9, 0.0)
    # A token's position is its distance from the root.
    positions = graph.op("Cast", graph.op("Unsqueeze", graph.op("ReduceMax", distances, [1]), [0]), to=FLOAT)
    frequencies = config.rope_parameters["rope_theta"] ** (-np.arange(0, size, 2) / size)
    angles = graph.op("Mul", positions, frequencies.astype(np.float32))  # (1, new, size / 2)
    rotation = graph.op("Cos", angles), graph.op("Sin", angles)
    for index in range(config.num_hidden_layers):
        layer = f"model.layers.{index}"
        normed = graph.rms_norm(x, f"{layer}.input_layernorm.weight", epsilon)
        projected = graph.block_linear(normed, *(f"{layer}.self_attn.{part}_proj.weight" for part in "qkv"))
        query, key, value = graph.ops("Split", 3, projected, [heads * size, groups * size, groups * size], axis=-1)
        query = graph.op("RotaryEmbedding", query, *rotation, num_heads=heads)
        key = graph.op("RotaryEmbedding", key, *rotation, num_heads=groups)
        past = [graph.input(f"past_{part}{index}", FLOAT, [1, groups, "past", size]) for part in "kv"]
        mixed, *present = graph.ops(
            "Attention", 3, query, key, value, mask, *past, q_num_heads=heads, kv_num_heads=groups
        )
        for part, rows in zip("kv", present, strict=True):
            graph.output(f"present_{part}{index}", rows)
        x = graph.op("Add", x, graph.block_linear(mixed, f"{layer}.self_attn.o_proj.weight"))
        normed = graph.rms_norm(x, f"{layer}.post_attention_layernorm.weight", epsilon)
        both = graph.block_linear(normed, f"{layer}.mlp.gate_proj.weight", f"{layer}.mlp.up_proj.weight")
        gate, up = graph.ops("Split", 2, both, axis=-1, num_outputs=2)
        gated = graph.op("Mul", graph.op("Mul", gate, graph.op("Sigmoid", gate)), up)
        x = graph.op("Add", x, graph.block_linear(gated, f"{layer}.mlp.down_proj.weight"))
    logits = graph.block_linear(graph.rms_norm(graph.wanted(x), "model.norm.weight", epsilon), _WORDS)
    graph.output("log_probabilities", graph.op("LogSoftmax", logits))  # (wanted, vocabulary)
    return {"decoder.onnx": graph}


def both_ways(model: Any, folder: Path, sentences: list[str]) -> Iterator[tuple[Array, Array]]:
    """Log-probabilities from torch in one pass, and from the pack token by token through its cache."""
    completer = Completer(folder)
    for sentence in sentences:
        tokens = (completer.START, *completer.tokens(sentence))
        expected = model(torch.tensor([tokens])).logits[0].log_softmax(-1)
        yield expected.numpy(), np.stack([completer.next_token(tokens[: done + 1]) for done in range(len(tokens))])
