"""The pretrained models that we tune, each at a pinned revision."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

import huggingface_hub


class BaseModel(NamedTuple):
    repository: str
    revision: str
    tokenizer_file: str

    def folder(self) -> Path:
        files = ["config.json", "model.safetensors", self.tokenizer_file]
        return Path(huggingface_hub.snapshot_download(self.repository, revision=self.revision, allow_patterns=files))


FLAN_T5 = BaseModel("google/flan-t5-base", "7bcac572ce56db69c1ea7c8af255c5d7c9672fc2", "spiece.model")
SMALL_T5 = BaseModel("google/flan-t5-small", "0fc9ddf78a1e988dac52e2dac162b0ede4fd74ab", "spiece.model")
ROBERTA = BaseModel("FacebookAI/roberta-base", "e2da8e2f811d1448a5b465c236feacd80ffbac7b", "tokenizer.json")
SMOLLM = BaseModel("HuggingFaceTB/SmolLM2-135M-Instruct", "12fd25f77366fa6b3b4b768ec3050bf629380bac", "tokenizer.json")
BASES = {"reviser": FLAN_T5, "encoder": ROBERTA, "completer": SMOLLM}
