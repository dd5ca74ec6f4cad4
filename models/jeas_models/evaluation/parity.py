"""How much BLEU the reviser's 8-bit pack loses against torch. Both decode greedily, without the guard."""

from __future__ import annotations

from pathlib import Path

import torch
from transformers import T5ForConditionalGeneration

from jeas.assist.models import load_reviser
from jeas.assist.notation import revise_prompt, spell
from jeas.inference.manifest import ADAPTER_FILE, find_pack
from jeas.inference.search import Search, Wishes
from jeas.inference.t5_tokenizer import END, START
from jeas_models import training
from jeas_models.bases import FLAN_T5
from jeas_models.corpus import as_prose, read_pairs
from jeas_models.evaluation.measures import bleu

MAX_TOKENS, BATCH_SIZE = 80, 50


def compare(pairs: Path) -> None:
    """`pairs` is JSON Lines of drafts and finals."""
    drafts, finals = zip(*sorted(read_pairs(pairs), key=lambda pair: len(pair.draft)), strict=True)
    prompts, reviser = [revise_prompt(as_prose(draft)) for draft in drafts], load_reviser(lambda *_: None, True)
    model = training.load_with_adapter(
        T5ForConditionalGeneration, FLAN_T5.folder(), find_pack("reviser").folder / ADAPTER_FILE
    )
    outputs: dict[str, list[str]] = {"torch": [], "pack": []}
    for start in range(0, len(prompts), BATCH_SIZE):
        tokens = training.pad(
            [reviser.tokenizer.encode(prompt) for prompt in prompts[start : start + BATCH_SIZE]], START
        )
        with torch.no_grad():
            answers = model.generate(tokens, attention_mask=tokens != START, max_new_tokens=MAX_TOKENS).tolist()
        outputs["torch"] += [
            reviser.tokenizer.decode([t for t in answer if END < t < reviser.tokenizer.size]) for answer in answers
        ]
    for prompt in prompts:
        found = reviser.answers(prompt, Search(width=1, max_tokens=MAX_TOKENS, margin=0), Wishes())
        outputs["pack"].append(found[0][0] if found else "")
    references = [spell(as_prose(final)) for final in finals]
    for name, texts in outputs.items():
        print(f"{name}: BLEU {bleu(texts, references):.2f}")
