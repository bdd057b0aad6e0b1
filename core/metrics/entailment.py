"""A natural language inference model: how surely a passage entails a sentence."""

import json
from pathlib import Path

from core.device import chosen_device
from core.hub import locate
from core.loading import load_once

MAX_PIECES = 512


class Entailment:
    """It runs in float32 on every machine, so that a score doesn't depend on the processor."""

    def __init__(self, name: str) -> None:
        from safetensors.torch import load_file
        from tokenizers import Tokenizer

        from core.model.deberta import Deberta

        folder = Path(locate(name))
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(MAX_PIECES)
        weights = load_file(folder / "model.safetensors")
        self._model = Deberta(json.loads((folder / "config.json").read_bytes()), weights)
        self._model.to(chosen_device())

    def probabilities(self, premise: str, hypothesis: str) -> dict[str, float]:
        """The probabilities of "entailment", "neutral" and "contradiction"."""
        import torch

        ids = self._tokenizer.encode(premise, hypothesis).ids
        with torch.inference_mode():
            pooled = self._model(torch.tensor([ids], device=self._model.table.weight.device))
            shares = self._model.classifier(pooled)[0].softmax(0).tolist()
        return {label: shares[i] for label, i in self._model.labels.items()}


load_entailment = load_once(Entailment, fetch=locate)
