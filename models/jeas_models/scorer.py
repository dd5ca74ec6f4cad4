"""The scoring model: RoBERTa with a head that scores every word for every rubric item, and names its repair."""

from __future__ import annotations

from typing import Any

import torch
from transformers import RobertaForMaskedLM

from jeas.assist.repairs import ITEMS, REPAIRS


class Scorer(RobertaForMaskedLM):
    def __init__(self, config: Any) -> None:
        super().__init__(config)
        self.rubric_hidden = torch.nn.Linear(config.hidden_size, config.hidden_size)
        self.rubric_items = torch.nn.Linear(config.hidden_size, len(ITEMS))
        self.rubric_repairs = torch.nn.Linear(config.hidden_size, len(REPAIRS))

    def judge(self, states: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """From (words, width) to logits: (words, items), one sigmoid each, and (words, repairs), one softmax."""
        hidden = torch.nn.functional.gelu(self.rubric_hidden(states))
        return self.rubric_items(hidden).float(), self.rubric_repairs(hidden).float()
