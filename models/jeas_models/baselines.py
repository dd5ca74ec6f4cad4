"""The paper's baselines, small enough for a CPU: an LSTM and a Transformer, from scratch.

Both can copy from the draft. Without that, minutes of training would not teach them to repeat it.
"""

from __future__ import annotations

import torch
from torch import nn

from jeas.inference.t5_tokenizer import END, START
from jeas_models.seq2seq import Batch
from jeas_models.training import IGNORED

VOCABULARY, MAX_TOKENS = 6000, 160
_WIDTH, _HEADS, _LAYERS = 256, 4, 2


class _Lstm(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.forwards, self.backwards = (nn.LSTM(_WIDTH, _WIDTH // 2, batch_first=True) for _ in range(2))
        self.decoder = nn.LSTM(_WIDTH, _WIDTH, batch_first=True)
        self.attention = nn.MultiheadAttention(_WIDTH, 1, batch_first=True)
        self.upper = nn.LSTM(2 * _WIDTH, _WIDTH, batch_first=True)

    def encode(self, draft: torch.Tensor, padding: torch.Tensor) -> torch.Tensor:
        # Each draft is reversed within its own length; packed sequences would lose the fast kernel.
        places = torch.arange(draft.shape[1], device=draft.device)
        flip = ((~padding).sum(1, keepdim=True) - 1 - places).remainder(len(places))[..., None]
        behind = self.backwards(draft.take_along_dim(flip, 1))[0].take_along_dim(flip, 1)
        return torch.cat([self.forwards(draft)[0], behind], -1) + draft

    def decode(self, written: torch.Tensor, memory: torch.Tensor, padding: torch.Tensor) -> torch.Tensor:
        states = self.decoder(written)[0] + written
        context = self.attention(states, memory, memory, key_padding_mask=padding, need_weights=False)[0]
        mixed: torch.Tensor = self.upper(torch.cat([states, context], -1))[0] + states + context
        return mixed


class _Transformer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        shape = _WIDTH, _HEADS, 2 * _WIDTH, 0.0
        reading = nn.TransformerEncoderLayer(*shape, batch_first=True, norm_first=True)
        writing = nn.TransformerDecoderLayer(*shape, batch_first=True, norm_first=True)
        self.encoder = nn.TransformerEncoder(reading, _LAYERS, nn.LayerNorm(_WIDTH), enable_nested_tensor=False)
        self.decoder = nn.TransformerDecoder(writing, _LAYERS, nn.LayerNorm(_WIDTH))
        angles = torch.arange(MAX_TOKENS)[:, None] * torch.logspace(0, -2.5, _WIDTH // 2)
        self.positions = nn.Buffer(torch.cat([angles.sin(), angles.cos()], 1), persistent=False)

    def encode(self, draft: torch.Tensor, padding: torch.Tensor) -> torch.Tensor:
        memory: torch.Tensor = self.encoder(draft + self.positions[: draft.shape[1]], src_key_padding_mask=padding)
        return memory

    def decode(self, written: torch.Tensor, memory: torch.Tensor, padding: torch.Tensor) -> torch.Tensor:
        length = written.shape[1]
        future = torch.ones(length, length, dtype=torch.bool, device=written.device).triu(1)
        states: torch.Tensor = self.decoder(
            written + self.positions[:length], memory, future, memory_key_padding_mask=padding
        )
        return states


class Baseline(nn.Module):
    def __init__(self, *, is_transformer: bool) -> None:
        super().__init__()
        self.words = nn.Embedding(VOCABULARY, _WIDTH)  # Also the output layer.
        nn.init.normal_(self.words.weight, std=_WIDTH**-0.5)
        self.body = _Transformer() if is_transformer else _Lstm()
        self.norm, self.query, self.gate = nn.LayerNorm(_WIDTH), nn.Linear(_WIDTH, _WIDTH), nn.Linear(2 * _WIDTH, 1)
        self.output = nn.Linear(2 * _WIDTH, _WIDTH)

    def _read(self, drafts: torch.Tensor) -> torch.Tensor:
        return self.body.encode(self.words(drafts) * _WIDTH**0.5, drafts == START)

    def _choices(
        self, drafts: torch.Tensor, memory: torch.Tensor, written: torch.Tensor, steps: slice
    ) -> tuple[torch.Tensor, torch.Tensor]:
        """At these steps, the chance of writing each word and of copying each token of the draft."""
        padding = drafts == START
        states = self.norm(self.body.decode(self.words(written) * _WIDTH**0.5, memory, padding)[:, steps])
        affinity = self.query(states) @ memory.mT / _WIDTH**0.5  # (drafts, steps, tokens)
        attention = affinity.masked_fill(padding[:, None], -1e4).float().softmax(-1)
        both = torch.cat([states, attention @ memory], -1)
        gate = self.gate(both).float().sigmoid()
        return (self.output(both) @ self.words.weight.T).softmax(-1) * gate.to(memory.dtype), attention * (1 - gate)

    def loss(self, batch: Batch) -> torch.Tensor:
        drafts, answers = batch.prompts[:, :MAX_TOKENS], batch.answers[:, :MAX_TOKENS]
        wanted = answers.clamp(min=START)[..., None]
        written = nn.functional.pad(wanted[:, :-1, 0], (1, 0), value=START)
        new, copied = self._choices(drafts, self._read(drafts), written, slice(None))
        chance = new.gather(-1, wanted)[..., 0] + (copied * (drafts[:, None] == wanted)).sum(-1)
        return -(chance[answers != IGNORED] + 1e-9).log().mean()

    @torch.inference_mode()
    def greedy(self, drafts: torch.Tensor) -> list[list[int]]:
        drafts = drafts[:, :MAX_TOKENS]
        memory, written = self._read(drafts), drafts.new_full((len(drafts), 1), START)
        while written.shape[1] < min(MAX_TOKENS, drafts.shape[1] + 12) and not (written == END).any(1).all():
            new, copied = self._choices(drafts, memory, written, slice(-1, None))
            written = torch.cat([written, new.scatter_add(-1, drafts[:, None], copied).argmax(-1)], 1)
        return [row[1 : [*row, END].index(END)] for row in written.tolist()]
