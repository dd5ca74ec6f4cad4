"""The learned noisers, decoded as in the paper: random noise in a diverse beam search."""

from __future__ import annotations

import random
from pathlib import Path
from typing import NamedTuple

import peft
import torch

from jeas.assist.guard import refusal, stutters
from jeas.assist.notation import unspell
from jeas.inference.manifest import ADAPTER_FILE
from jeas.inference.t5_tokenizer import END, START, UNKNOWN, T5Tokenizer
from jeas.text.prose import GAP
from jeas_models import training
from jeas_models.noiser_data import SPELLED_GAP, noiser_prompt
from jeas_models.seq2seq import load_t5

SHIPPED_NOISER = Path(__file__).with_name("shipped")
_CHOICES = 6  # Noise only reorders a beam's likeliest tokens; over the whole vocabulary it would favour rubbish.
_COMMON_TOKENS = 10_000  # T5 numbers its tokens by frequency. A learner uses a rarer one only to copy it.
_GAP_COST = 1.3  # nats. A gap is among the likeliest tokens almost everywhere, so noise alone would write too many.
_SENTENCES_PER_RUN = 64


class Decoding(NamedTuple):
    groups: int = 2
    width: int = 1  # Beams in each group.
    noise: float = 3.0  # Each step of each beam loses a random share of this many nats.
    diversity: float = 0.7  # What a token costs for each beam of an earlier group that has just chosen it.


class LearnedNoisers:
    def __init__(self, checkpoint: Path, run: Path, device: torch.device, *, bfloat16: bool) -> None:
        self._tokenizer, self._device = T5Tokenizer(checkpoint / "spiece.model"), device
        model = load_t5(checkpoint, run / ADAPTER_FILE)
        self._gap = self._tokenizer.encode(SPELLED_GAP)[-2]
        for module in model.modules():
            if isinstance(module, peft.tuners.lora.LoraLayer):
                module.merge()
        self._model = model.to(device, torch.bfloat16 if bfloat16 else torch.float32)

    def spoil(self, noiser: str, sentences: list[str], decoding: Decoding, rng: random.Random) -> list[str]:
        """Each sentence as "grammar", "style" or "entailment" spoils it; unchanged if no output keeps its claim."""
        spoiled, order = sentences.copy(), sorted(range(len(sentences)), key=lambda index: len(sentences[index]))
        for first in range(0, len(order), _SENTENCES_PER_RUN):
            indices = order[first : first + _SENTENCES_PER_RUN]
            prompts = [self._tokenizer.encode(noiser_prompt(noiser, sentences[index])) for index in indices]
            generator = torch.Generator(self._device).manual_seed(rng.getrandbits(32))
            found = self._search(training.pad(prompts, START).to(self._device), decoding, generator)
            for index, answers in zip(indices, found.tolist(), strict=True):
                drafts = [draft for tokens in answers if (draft := self._draft(tokens, sentences[index]))]
                spoiled[index] = rng.choice(drafts or [sentences[index]])
        return spoiled

    def _draft(self, tokens: list[int], sentence: str) -> str | None:
        if END not in tokens:
            return None
        draft = unspell(self._tokenizer.decode(tokens[: tokens.index(END)]).replace(SPELLED_GAP, GAP), sentence)
        if not draft or draft == sentence or stutters(sentence, draft):
            return None
        return None if refusal(draft, sentence.replace(GAP, SPELLED_GAP)) else draft

    @torch.inference_mode()
    def _search(self, prompts: torch.Tensor, decoding: Decoding, generator: torch.Generator) -> torch.Tensor:
        """The tokens of every beam: (sentences, beams, steps)."""
        count, beams = len(prompts), decoding.groups * decoding.width
        memory = self._model.encoder(prompts, attention_mask=prompts != START).last_hidden_state
        given = {
            "encoder_hidden_states": memory.repeat_interleave(beams, 0),
            "encoder_attention_mask": (prompts != START).repeat_interleave(beams, 0),
            "use_cache": True,
        }
        common = torch.arange(UNKNOWN + 1, _COMMON_TOKENS, device=self._device)
        vocabulary = torch.cat([common, prompts[(prompts != START) & (prompts != UNKNOWN)]]).unique()
        head = self._model.lm_head.weight[vocabulary]
        scores = torch.full((count, decoding.groups, decoding.width), -1e9, device=self._device)
        scores[..., 0] = 0
        tokens, cache = prompts.new_full((count * beams, 1), START), None
        while tokens.shape[1] < prompts.shape[1] + 5 and not (is_done := tokens[:, -1] == END).all():
            step = self._model.decoder(tokens[:, -1:], cache=cache, **given)
            values, places = (step.last_hidden_state[:, -1] @ head.T).topk(_CHOICES)  # (sentences * beams, choices)
            choices, cache = vocabulary[places], step.past_key_values
            noise = torch.rand(values.shape, generator=generator, device=self._device)
            gains = values.float().log_softmax(-1) - decoding.noise * noise
            gains -= _GAP_COST * (choices == self._gap)
            choices[is_done], gains[is_done, 0], gains[is_done, 1:] = END, 0, -1e9  # A finished beam only waits.
            parents, chosen = _advance(scores, gains.view(*scores.shape, -1), choices.view(*scores.shape, -1), decoding)
            if decoding.width > 1:
                cache.self_attention_cache.reorder_cache(parents)
            tokens = torch.cat([tokens[parents], chosen[:, None]], 1)
        return tokens[:, 1:].view(count, beams, -1)


def _advance(
    scores: torch.Tensor, gains: torch.Tensor, choices: torch.Tensor, decoding: Decoding
) -> tuple[torch.Tensor, torch.Tensor]:
    """One step of each group in turn. Updates `scores`, and returns each new beam's parent row and token."""
    rows = torch.arange(scores.numel(), device=scores.device).view(scores.shape)  # (sentences, groups, width)
    parents, chosen = rows.clone(), torch.full_like(rows, -1)
    for group in range(decoding.groups):
        options, totals = choices[:, group].flatten(1), (scores[:, group, :, None] + gains[:, group]).flatten(1)
        repeats = (options[..., None] == chosen.flatten(1)[:, None]).sum(-1) * (options != END)
        best = (totals - decoding.diversity * repeats).topk(decoding.width).indices
        scores[:, group], chosen[:, group] = totals.gather(1, best), options.gather(1, best)
        parents[:, group] = rows[:, group].gather(1, best // _CHOICES)
    return parents.flatten(), chosen.flatten()
