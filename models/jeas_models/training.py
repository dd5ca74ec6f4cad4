"""Pieces that every recipe shares: LoRA on a frozen base, batches of like length, checkpoints and the loop."""

from __future__ import annotations

import itertools
import json
import random
import re
import statistics
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import accelerate
import peft
import safetensors.torch
import torch
from accelerate.utils import send_to_device

from jeas.inference.manifest import ADAPTER_FILE

T = TypeVar("T")

IGNORED = -100  # The label that torch's losses skip.
RECORD_FILE, _STATE_FILE = "training.json", "state.pt"
_STEPS_PER_SAVE = 50


def add_lora(model: torch.nn.Module, layers: str | list[str], rank: int) -> None:
    """Freeze the model and add adapters of scale 1, so that merging one is `W + B @ A`."""
    peft.inject_adapter_in_model(peft.LoraConfig(r=rank, lora_alpha=rank, target_modules=layers), model)
    for module in model.modules():
        if isinstance(module, peft.tuners.lora.LoraLayer):
            module.cast_input_dtype_enabled = False  # Autocast would only cast it back.


def load_with_adapter(model_class: Any, checkpoint: Path, adapter: Path | None, **options: Any) -> Any:
    """The trained model as torch runs it, with the adapter unmerged and ready to be trained further."""
    model = model_class.from_pretrained(checkpoint, dtype=torch.float32, **options)
    if adapter:
        weights = safetensors.torch.load_file(adapter)
        ranks = {name.removesuffix(".lora_A.weight"): len(a) for name, a in weights.items() if ".lora_A." in name}
        add_lora(model, list(ranks), max(ranks.values()))
        named = {re.sub(r"(lora_[AB])", r"\1.default", name): weight for name, weight in weights.items()}
        if unknown := model.load_state_dict(named, strict=False).unexpected_keys:
            raise ValueError(f"{adapter} does not fit {checkpoint}: {unknown[:3]}")
    return model.eval()


def store_frozen_layers_in_bfloat16(model: torch.nn.Module) -> None:
    """Spare autocast from converting the same weights at every step."""
    for module in model.modules():
        if isinstance(module, torch.nn.Linear) and not module.weight.requires_grad:
            module.weight = torch.nn.Parameter(module.weight.bfloat16(), requires_grad=False)


def trained_parameters(model: torch.nn.Module) -> dict[str, torch.nn.Parameter]:
    return {name: parameter for name, parameter in model.named_parameters() if parameter.requires_grad}


def batches_by_length(examples: list[T], size: int, length: Callable[[T], Any], rng: random.Random) -> list[list[T]]:
    ordered = sorted(rng.sample(examples, len(examples)), key=length)
    return [ordered[start : start + size] for start in range(0, len(ordered), size)]


def pad(rows: Sequence[Sequence[int]], value: int) -> torch.Tensor:
    width = max(map(len, rows))
    return torch.tensor([[*row, *[value] * (width - len(row))] for row in rows])


def warm_up_then_decay(step: int, steps: int) -> float:
    return min((step + 1) / 40, 1.0, 1.3 * (steps - step) / steps)


class Checkpoint:
    """A run's folder: the state to resume from, the adapter so far, and how it was trained."""

    def __init__(self, folder: Path, model: torch.nn.Module, optimizer: torch.optim.Optimizer, record: dict[str, Any]):
        self._folder, self._model, self._optimizer, self._record = folder, model, optimizer, record
        folder.mkdir(parents=True, exist_ok=True)

    def resume(self) -> int:
        """Load the last saved state, if any, and return the number of steps that it has done."""
        if not (self._folder / _STATE_FILE).exists():
            return 0
        state = torch.load(self._folder / _STATE_FILE, "cpu", weights_only=True)
        if state["record"] != self._record:
            raise SystemExit(f"{self._folder} holds a run with other settings: {state['record']}. Use a new folder.")
        self._model.load_state_dict(state["parameters"], strict=False)
        self._optimizer.load_state_dict(state["optimizer"])
        return int(state["step"])

    def save(self, step: int) -> None:
        parameters = {name: value.detach() for name, value in trained_parameters(self._model).items()}
        state = {"record": self._record, "step": step, "parameters": parameters}
        torch.save(state | {"optimizer": self._optimizer.state_dict()}, partial := self._folder / "partial")
        partial.replace(self._folder / _STATE_FILE)
        safetensors.torch.save_file({name.replace(".default", ""): v.half() for name, v in parameters.items()}, partial)
        partial.replace(self._folder / ADAPTER_FILE)
        (self._folder / RECORD_FILE).write_text(json.dumps(self._record | {"steps": step}, indent=2), encoding="utf-8")


def accelerator_for(*, bfloat16: bool) -> accelerate.Accelerator:
    # Unless it is told that they run on the CPU, Accelerate takes several processes for unrelated ones.
    return accelerate.Accelerator(
        cpu=not torch.accelerator.is_available(), mixed_precision="bf16" if bfloat16 else "no"
    )


class _Loss(torch.nn.Module):
    """The whole loss as one module, so that gradients are shared between processes whichever layers it calls."""

    def __init__(self, model: torch.nn.Module, loss_of: Callable[[Any], torch.Tensor]) -> None:
        super().__init__()
        self.model, self._loss_of = model, loss_of

    def forward(self, batch: Any) -> torch.Tensor:
        return self._loss_of(batch)


def fit(
    model: torch.nn.Module,
    plan: Iterable[T],
    batches: int,
    loss_of: Callable[[T], torch.Tensor],
    output: Path,
    record: dict[str, Any],
    *,
    bfloat16: bool,
) -> None:
    """Learn from the plan's first `batches`, from where the run in `output` stopped.

    Under `accelerate launch` the processes take turns at the plan's batches, so every one must make the same plan.
    """
    accelerator = accelerator_for(bfloat16=bfloat16)
    processes = accelerator.num_processes
    if bfloat16:
        store_frozen_layers_in_bfloat16(model)
    loss = accelerator.prepare(_Loss(model, loss_of))
    parameters = list(trained_parameters(model).values())
    optimizer = torch.optim.AdamW(parameters, betas=(0.9, 0.98), fused=True)
    checkpoint = Checkpoint(output, model, optimizer, record | {"batches": batches, "processes": processes})
    done, steps, losses, started = checkpoint.resume(), batches // processes, list[float](), time.monotonic()
    mine = itertools.islice(plan, done * processes + accelerator.process_index, steps * processes, processes)
    for step, batch in enumerate(mine, done + 1):
        optimizer.param_groups[0]["lr"] = record["learning_rate"] * warm_up_then_decay(step - 1, steps)
        value = loss(send_to_device(batch, accelerator.device))
        accelerator.backward(value)
        accelerator.clip_grad_norm_(parameters, 1.0)
        optimizer.step()
        optimizer.zero_grad()
        losses.append(value.item())
        if (step % _STEPS_PER_SAVE == 0 or step == steps) and accelerator.is_main_process:
            checkpoint.save(step)
            minutes = (time.monotonic() - started) / 60
            print(f"step {step}/{steps}  loss {statistics.fmean(losses):.3f}  {minutes:.1f} min", flush=True)
            losses.clear()
    accelerator.wait_for_everyone()
