"""T5 v1.1 as two graphs: an encoder that also makes the cross-attention memory, and one decoder step."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import torch
from transformers import T5ForConditionalGeneration
from transformers.models.t5.modeling_t5 import T5Attention

from jeas.inference.reviser import Reviser
from jeas.inference.session import Array
from jeas.inference.t5_tokenizer import START
from jeas_export.graph import FLOAT, INT, Graph, WeightPlan

TORCH_CLASS = T5ForConditionalGeneration
_TOP_TOKENS = 12


class _T5Graph(Graph):
    def __init__(self, plan: WeightPlan, config: Any, stack: str) -> None:
        super().__init__(plan)
        self.config, self.stack = config, stack

    def norm(self, x: str, layer: str) -> str:
        return self.rms_norm(x, f"{layer}layer_norm.weight", self.config.layer_norm_epsilon)

    def position_bias(self, offsets: str) -> str:
        """From key position minus query position, (queries, keys), to a bias (1, heads, queries, keys)."""
        reach, count = self.config.relative_attention_max_distance, self.config.relative_attention_num_buckets
        span = torch.arange(-reach, reach + 1)
        buckets = T5Attention._relative_position_bucket(span, self.stack == "encoder", count, reach).numpy()
        bucket = self.op("Gather", buckets, self.op("Add", self.op("Clip", offsets, -reach, reach), reach))
        table = self.weight(f"{self.stack}.block.0.layer.0.SelfAttention.relative_attention_bias.weight")
        return self.op("Unsqueeze", self.op("Transpose", self.op("Gather", table, bucket), perm=[2, 0, 1]), [0])

    def self_attention(self, x: str, layer: str, bias: str, past: list[str]) -> list[str]:
        """The new state, then the keys and values so far if `past` is given."""
        projected = self.block_linear(self.norm(x, layer), *(f"{layer}SelfAttention.{part}.weight" for part in "qkv"))
        inputs = [*self.ops("Split", 3, projected, axis=-1, num_outputs=3), "", "", bias, *past]
        mixed, *present = self.ops("MultiHeadAttention", 1 + len(past), *inputs, **self.heads)
        return [self.op("Add", x, self.block_linear(mixed, f"{layer}SelfAttention.o.weight")), *present]

    def cross_attention(self, x: str, layer: str, memory: list[str]) -> str:
        query = self.block_linear(self.norm(x, layer), f"{layer}EncDecAttention.q.weight")
        mixed = self.op("MultiHeadAttention", query, *memory, **self.heads)
        return self.op("Add", x, self.block_linear(mixed, f"{layer}EncDecAttention.o.weight"))

    def feed_forward(self, x: str, layer: str) -> str:
        both = self.block_linear(self.norm(x, layer), *(f"{layer}DenseReluDense.wi_{part}.weight" for part in "01"))
        gate, value = self.ops("Split", 2, both, axis=-1, num_outputs=2)
        gated = self.op("Mul", self.op("FastGelu", gate), value)
        return self.op("Add", x, self.block_linear(gated, f"{layer}DenseReluDense.wo.weight"))

    @property
    def heads(self) -> dict[str, Any]:
        return {"num_heads": self.config.num_heads, "scale": 1.0}


def _encoder(plan: WeightPlan, config: Any) -> Graph:
    graph = _T5Graph(plan, config, "encoder")
    tokens = graph.input("tokens", INT, [1, "tokens"])
    positions = graph.op("Range", 0, graph.op("Size", tokens), 1)
    bias = graph.position_bias(graph.op("Sub", positions, graph.op("Unsqueeze", positions, [1])))
    x = graph.embed(tokens, "shared.weight")  # (1, tokens, width)
    for block in range(config.num_layers):
        (x,) = graph.self_attention(x, f"encoder.block.{block}.layer.0.", bias, [])
        x = graph.feed_forward(x, f"encoder.block.{block}.layer.1.")
    x = graph.norm(x, "encoder.final_")
    for block in range(config.num_decoder_layers):
        for part in "kv":
            memory = graph.block_linear(x, f"decoder.block.{block}.layer.1.EncDecAttention.{part}.weight")
            by_head = graph.op("Reshape", memory, [1, -1, config.num_heads, config.d_kv])
            graph.output(f"memory_{part}{block}", graph.op("Transpose", by_head, perm=[0, 2, 1, 3]))
    return graph


def _decoder(plan: WeightPlan, config: Any) -> Graph:
    graph = _T5Graph(plan, config, "decoder")
    x = graph.embed(graph.input("tokens", INT, [1, "new"]), "shared.weight")  # (1, new, width)
    distances = graph.input("distances", INT, ["new", "total"])
    bias = graph.op("Where", graph.op("Less", distances, 0), -1e9, graph.position_bias(graph.op("Neg", distances)))
    for block in range(config.num_decoder_layers):
        past, memory = (
            [graph.input(f"{kind}_{part}{block}", FLOAT, [1, config.num_heads, kind, config.d_kv]) for part in "kv"]
            for kind in ("past", "memory")
        )
        x, keys, values = graph.self_attention(x, f"decoder.block.{block}.layer.0.", bias, past)
        graph.output(f"present_k{block}", keys)
        graph.output(f"present_v{block}", values)
        x = graph.cross_attention(x, f"decoder.block.{block}.layer.1.", memory)
        x = graph.feed_forward(x, f"decoder.block.{block}.layer.2.")
    logits = graph.block_linear(graph.norm(graph.wanted(x), "decoder.final_"), "lm_head.weight")
    log_probabilities = graph.op("LogSoftmax", logits)  # (wanted, vocabulary)
    scores, tokens = graph.ops("TopK", 2, log_probabilities, [_TOP_TOKENS])
    graph.output("log_probabilities", log_probabilities)
    graph.output("top_scores", scores)
    graph.output("top_tokens", tokens, INT)
    return graph


def graphs(plan: WeightPlan, config: Any) -> dict[str, Graph]:
    return {"encoder.onnx": _encoder(plan, config), "decoder.onnx": _decoder(plan, config)}


def both_ways(model: Any, folder: Path, sentences: list[str]) -> Iterator[tuple[Array, Array]]:
    """Log-probabilities from torch in one pass, and from the pack token by token through its cache."""
    reviser = Reviser(folder)
    for sentence in sentences:
        prompt, answer = reviser.tokenizer.encode(f"revise: {sentence}"), reviser.tokenizer.encode(sentence)
        expected = model(torch.tensor([prompt]), labels=torch.tensor([answer])).logits[0].log_softmax(-1)
        tree = reviser.read(prompt)
        steps = [tree.extend([(START, *answer[:done])], ["log_probabilities"])[0] for done in range(len(answer))]
        yield expected.numpy(), np.concatenate(steps)
