"""Train the reviser: a LoRA adapter on flan-t5-base. Run the same command again to resume."""

from __future__ import annotations

import dataclasses
import random
import time
from pathlib import Path
from typing import Annotated

import cyclopts
import torch
from transformers import T5ForConditionalGeneration

from jeas.inference.t5_tokenizer import START, T5Tokenizer
from jeas_models import training
from jeas_models.bases import FLAN_T5
from jeas_models.reviser_data import epochs

Batch = list[tuple[list[int], list[int]]]
IGNORED = -100


@dataclasses.dataclass(frozen=True)
class ReviserConfig:
    epochs: int = 3
    corpus_share: float = 1.3
    """Corpus sentences per real draft."""
    batch_size: int = 24
    learning_rate: float = 1.2e-3
    rank: int = 16
    seed: int = 0


def plan_batches(data: Path, config: ReviserConfig, tokenizer: T5Tokenizer) -> list[Batch]:
    rng, plan = random.Random(config.seed), []
    for tasks in epochs(data, config.epochs, config.corpus_share, rng):
        batches: list[Batch] = []
        for examples in tasks:
            encoded = [(tokenizer.encode(prompt), tokenizer.encode(answer)) for prompt, answer in examples]
            batches += training.batches_by_length(
                encoded, config.batch_size, lambda pair: len(pair[0]) // 4 * 1000 + len(pair[1]), rng
            )
        plan += rng.sample(batches, len(batches))
    return plan


def train(
    data: Path,
    output: Path,
    config: Annotated[ReviserConfig, cyclopts.Parameter(name="*")] = ReviserConfig(),  # noqa: B008
    *,
    bfloat16: bool = True,
) -> None:
    """Train the reviser on the data folder's drafts and corpus. Pass --no-bfloat16 on a CPU without it."""
    torch.manual_seed(config.seed)
    plan = plan_batches(data, config, T5Tokenizer(FLAN_T5.folder() / FLAN_T5.tokenizer_file))
    # The same activation as the base's, in one fused kernel.
    options = {"dropout_rate": 0.0, "dense_act_fn": "gelu_pytorch_tanh", "attn_implementation": "eager"}
    model = T5ForConditionalGeneration.from_pretrained(FLAN_T5.folder(), **options)
    training.add_lora(model, ["q", "k", "v", "o", "wi_0", "wi_1", "wo"], config.rank)
    if bfloat16:
        training.store_frozen_layers_in_bfloat16(model)
    parameters = list(training.trained_parameters(model).values())
    optimizer = torch.optim.AdamW(parameters, betas=(0.9, 0.98), fused=True)
    checkpoint = training.Checkpoint(output, model, optimizer, dataclasses.asdict(config))

    losses, started = [], time.monotonic()
    for step in range(checkpoint.resume(), len(plan)):
        optimizer.param_groups[0]["lr"] = config.learning_rate * training.warm_up_then_decay(step, len(plan))
        prompts = training.pad([prompt for prompt, _ in plan[step]], START)
        answers = training.pad([answer for _, answer in plan[step]], IGNORED)
        with torch.autocast("cpu", enabled=bfloat16):
            loss = model(prompts, attention_mask=prompts != START, labels=answers, use_cache=False).loss
        # A fill is a few tokens, so at full weight each would count for many of a sentence's.
        (loss * min(1.0, (answers.shape[1] / 20) ** 0.5)).backward()
        torch.nn.utils.clip_grad_norm_(parameters, 1.0)
        optimizer.step()
        optimizer.zero_grad()
        losses.append(loss.item())
        if (step + 1) % 50 == 0 or step + 1 == len(plan):
            checkpoint.save(step + 1)
            minutes = (time.monotonic() - started) / 60
            print(f"step {step + 1}/{len(plan)}  loss {sum(losses[-50:]) / len(losses[-50:]):.3f}  {minutes:.1f} min", flush=True)


if __name__ == "__main__":
    cyclopts.run(train)
