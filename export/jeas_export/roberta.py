"""RoBERTa as graphs: the body, and the masked-word and rubric heads, which run on chosen positions only."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch

from jeas.inference.encoder import Encoder
from jeas.inference.session import Array
from jeas_export.graph import BOOL, FLOAT, INT, Graph, WeightPlan
from jeas_models.scorer import Scorer

TORCH_CLASS = Scorer
_WORDS = "roberta.embeddings.word_embeddings.weight"
_OUTLIERS = [77, 588]  # The dimensions of roberta-base's state that dwarf all others.
_GELU_DEPTH = 0.17  # How far below zero it reaches.


class _RobertaGraph(Graph):
    def __init__(self, plan: WeightPlan, config: Any) -> None:
        super().__init__(plan)
        self.config = config
        self.outliers = [dimension % config.hidden_size for dimension in _OUTLIERS]  # Any two do for a tiny model.

    def norm(self, x: str, layer: str) -> str:
        scale, shift = self.weight(f"{layer}.weight"), self.weight(f"{layer}.bias")
        return self.op("LayerNormalization", x, scale, shift, epsilon=self.config.layer_norm_eps)

    def greatest(self, x: str) -> str:
        return self.op("ReduceMax", x, [1], keepdims=0)

    def addend(self, x: str, layers: Sequence[str], term: Callable[[], str]) -> str:
        """The adapter is merged, so that checks pay nothing for it. For gaps, its share is taken out of `term`."""
        if not self.has_adapter(layers[0]):
            return term()
        shares = (self.adapter_share(x, layer) for layer in layers)
        return self.either("is_tuned", term, lambda: self.op("Sub", term(), self.op("Concat", *shares, axis=-1)))

    def from_state(self, x: str, *layers: str) -> str:
        """The outliers stay in floats, since their size would leave no precision for the rest."""
        weights = [f"{layer}.weight" for layer in layers]
        rest = self.op("Mul", x, np.isin(range(self.config.hidden_size), self.outliers, invert=True).astype(np.float32))
        product = self.row_linear(rest, self.greatest(self.op("Abs", rest)), *weights)
        outliers, exact = self.op("Gather", x, self.outliers, axis=1), self.float_rows(self.outliers, *weights)
        return self.op("Add", product, self.addend(x, layers, lambda: self.op("MatMul", outliers, exact)))

    def add_and_norm(self, x: str, inner: str, peaks: str, layer: str) -> str:
        dense = f"{layer}.dense"
        product, bias = self.row_linear(inner, peaks, f"{dense}.weight"), self.weight(f"{dense}.bias")
        total = self.op("Add", product, self.addend(inner, [dense], lambda: self.op("Add", x, bias)))
        return self.norm(total, f"{layer}.LayerNorm")

    def layer(self, x: str, by_sentence: str, name: str) -> str:
        """`x` is (batch * tokens, width). Attention alone needs the shape `by_sentence`."""
        parts = [f"{name}.attention.self.{part}" for part in ("query", "key", "value")]
        projected = self.op("Reshape", self.from_state(x, *parts), by_sentence)
        split = self.ops("Split", 3, projected, axis=-1, num_outputs=3)
        bias = self.weight(*(f"{part}.bias" for part in parts))
        mixed = self.op("MultiHeadAttention", *split, bias, num_heads=self.config.num_attention_heads)
        mixed = self.op("Flatten", mixed, axis=2)
        x = self.add_and_norm(x, mixed, self.greatest(self.op("Abs", mixed)), f"{name}.attention.output")
        dense = f"{name}.intermediate.dense"
        wide = self.op("BiasGelu", self.from_state(x, dense), self.weight(f"{dense}.bias"))
        return self.add_and_norm(x, wide, self.op("Max", self.greatest(wide), _GELU_DEPTH), f"{name}.output")


def _body(plan: WeightPlan, config: Any) -> Graph:
    graph = _RobertaGraph(plan, config)
    graph.input("is_tuned", BOOL, [])
    tokens = graph.input("tokens", INT, ["batch", "tokens"])
    first = config.pad_token_id + 1  # RoBERTa counts positions from here.
    last = graph.op("Add", graph.op("Shape", tokens, start=1), first)
    positions = graph.op("Slice", graph.weight("roberta.embeddings.position_embeddings.weight"), [first], last)
    positions = graph.op("Add", positions, graph.weight("roberta.embeddings.token_type_embeddings.weight"))
    x = graph.norm(graph.op("Add", graph.embed(tokens, _WORDS), positions), "roberta.embeddings.LayerNorm")
    x, by_sentence = graph.op("Flatten", x, axis=2), graph.op("Concat", graph.op("Shape", tokens), [-1], axis=0)
    for index in range(config.num_hidden_layers):
        x = graph.layer(x, by_sentence, f"roberta.encoder.layer.{index}")
    graph.output("states", graph.op("Reshape", x, by_sentence))
    return graph


def _word_head(plan: WeightPlan, config: Any) -> Graph:
    graph = _RobertaGraph(plan, config)
    x = graph.input("states", FLOAT, ["positions", config.hidden_size])
    x = graph.op("BiasGelu", graph.block_linear(x, "lm_head.dense.weight"), graph.weight("lm_head.dense.bias"))
    logits = graph.op(
        "Add", graph.block_linear(graph.norm(x, "lm_head.layer_norm"), _WORDS), graph.weight("lm_head.bias")
    )
    graph.output("log_probabilities", graph.op("LogSoftmax", logits))
    return graph


def _rubric_head(plan: WeightPlan, config: Any) -> Graph:
    graph = _RobertaGraph(plan, config)

    def dense(x: str, layer: str) -> str:
        return graph.op("Add", graph.block_linear(x, f"{layer}.weight"), graph.weight(f"{layer}.bias"))

    hidden = graph.op("Gelu", dense(graph.input("states", FLOAT, ["words", config.hidden_size]), "rubric_hidden"))
    graph.output("items", graph.op("Sigmoid", dense(hidden, "rubric_items")))
    graph.output("repairs", graph.op("Softmax", dense(hidden, "rubric_repairs")))
    return graph


def graphs(plan: WeightPlan, config: Any) -> dict[str, Graph]:
    builders = {"encoder.onnx": _body, "words.onnx": _word_head, "rubric.onnx": _rubric_head}
    return {name: build(plan, config) for name, build in builders.items()}


def _fails_or_not(items: Array) -> Array:
    worst = items.max(axis=-1)
    return np.stack([np.log(worst + 1e-30), np.log(1 - worst + 1e-30)], axis=-1)


def both_ways(model: Any, folder: Path, sentences: list[str]) -> Iterator[tuple[Array, Array]]:
    """Log-probabilities from torch and from the pack, for each token masked in turn and for each word's marks."""
    encoder = Encoder(folder)
    for sentence in sentences:
        encoding = encoder.tokenizer.encode(sentence)
        tokens, starts = encoding.ids, [start for start, _ in encoding.offsets[1:-1]]
        items, repairs = model.judge(model.roberta(torch.tensor([tokens])).last_hidden_state[0, 1:-1])
        ((our_items, our_repairs),) = encoder.judge([(sentence, starts)])
        yield repairs.log_softmax(-1).numpy(), np.log(our_repairs + 1e-30)
        yield _fails_or_not(items.sigmoid().numpy()), _fails_or_not(our_items)
        spots = list(range(1, len(tokens) - 1))
        masked = [[*tokens[:spot], encoder.mask, *tokens[spot + 1 :]] for spot in spots]
        expected = model(torch.tensor(masked)).logits[range(len(spots)), spots].log_softmax(-1)
        yield expected.numpy(), np.stack([*encoder.masked_words(list(zip(masked, spots, strict=True)))])
