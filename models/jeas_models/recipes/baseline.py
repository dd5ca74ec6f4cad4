"""Train one of the paper's three baselines from scratch, and run it."""

from __future__ import annotations

import dataclasses
import itertools
import random
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Literal

import cyclopts
import safetensors.torch
import sentencepiece
import torch

from jeas.assist.notation import spell
from jeas.inference.manifest import ADAPTER_FILE
from jeas.inference.t5_tokenizer import END, START, UNKNOWN, T5Tokenizer
from jeas.text.prose import GAP
from jeas_models import seq2seq, training
from jeas_models.baselines import VOCABULARY, Baseline
from jeas_models.noiser_data import SPELLED_GAP
from jeas_models.noisers.rules import spoil
from jeas_models.pipeline import shards

Kind = Literal["gec", "lstm", "transformer"]
_PIECES_FILE = "pieces.model"


@dataclasses.dataclass(frozen=True)
class BaselineConfig:
    batches: int = 2500
    batch_size: int = 48
    learning_rate: float = 2e-3
    seed: int = 0


def _prompt(kind: Kind, draft: str) -> str:
    """As in the paper, the GEC model never sees a gap."""
    return spell(re.sub(f" ?{GAP}", "", draft) if kind == "gec" else draft.replace(GAP, SPELLED_GAP))


def _examples(kind: Kind, paths: list[Path], rng: random.Random) -> Iterator[seq2seq.Example]:
    while True:
        for draft, final in shards.shuffled(paths, rng, "draft", "final"):
            if kind == "gec":
                draft = spoil(final, final, rng, slips=rng.randrange(4), typos=rng.randrange(2))
            yield seq2seq.Example(_prompt(kind, draft), spell(final))


def _learn_pieces(kind: Kind, paths: list[Path], output: Path) -> None:
    texts = itertools.islice(itertools.chain.from_iterable(_examples(kind, paths, random.Random(0))), 60_000)
    options: dict[str, Any] = {"pad_id": START, "eos_id": END, "unk_id": UNKNOWN, "bos_id": -1}
    options |= {"vocab_size": VOCABULARY, "hard_vocab_limit": False, "character_coverage": 1.0}
    with (output / _PIECES_FILE).open("wb") as file:
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=texts, model_writer=file, model_type="bpe", minloglevel=2, **options
        )


def train(
    kind: Kind,
    *drafts: Path,
    output: Path,
    config: Annotated[BaselineConfig, cyclopts.Parameter(name="*")] = BaselineConfig(),
    bfloat16: bool = True,
) -> None:
    """Train a baseline into OUTPUT/KIND. "gec" is an LSTM that learns from slips of grammar and spelling alone."""
    torch.manual_seed(config.seed)
    rng, paths, folder = random.Random(config.seed), shards.in_folders(drafts), output / kind
    folder.mkdir(parents=True, exist_ok=True)
    _learn_pieces(kind, paths, folder)
    encode, model = T5Tokenizer(folder / _PIECES_FILE).encode, Baseline(is_transformer=kind == "transformer")
    plan = seq2seq.batches(_examples(kind, paths, rng), config.batch_size, encode, rng)
    training.fit(model, plan, config.batches, model.loss, folder, dataclasses.asdict(config), bfloat16=bfloat16)


def outputs(kind: Kind, folder: Path, drafts: list[str]) -> list[str]:
    tokenizer, model = T5Tokenizer(folder / kind / _PIECES_FILE), Baseline(is_transformer=kind == "transformer")
    model.load_state_dict(safetensors.torch.load_file(folder / kind / ADAPTER_FILE))
    prompts = (training.pad([tokenizer.encode(_prompt(kind, d)) for d in c], START) for c in shards.chunks(drafts, 50))
    return [tokenizer.decode(tokens) for batch in prompts for tokens in model.eval().greedy(batch)]
