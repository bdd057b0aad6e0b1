"""A natural language inference model: how surely a passage entails a sentence."""

from typing import Any

from core.device import chosen_device
from core.errors import ModelUnavailable
from core.hub import locate
from core.loading import hide_loading_bars, load_once

MAX_PIECES = 512


class Entailment:
    def __init__(self, name: str) -> None:
        from transformers import AutoModelForSequenceClassification, AutoTokenizer

        hide_loading_bars()
        found = locate(name)
        try:
            self._tokenizer: Any = AutoTokenizer.from_pretrained(found).backend_tokenizer
            self._model: Any = AutoModelForSequenceClassification.from_pretrained(
                found, use_safetensors=True
            )
        except (OSError, ValueError) as error:
            raise ModelUnavailable(f"The entailment model {name} could not be loaded.") from error
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(MAX_PIECES)
        # The word embeddings stay as they are stored, so only the rows in use are ever read.
        table = self._model.get_input_embeddings()
        self._model.set_input_embeddings(None)
        self._model.float().set_input_embeddings(table)
        table.register_forward_hook(lambda module, ids, vectors: vectors.float())
        self._model.to(chosen_device()).eval()

    def probabilities(self, premise: str, hypothesis: str) -> dict[str, float]:
        """Of "entailment", "neutral" and "contradiction"."""
        import torch

        ids = self._tokenizer.encode(premise, hypothesis).ids
        with torch.inference_mode():
            logits = self._model(torch.tensor([ids], device=self._model.device)).logits[0]
        labels = self._model.config.id2label
        return {labels[i]: share for i, share in enumerate(logits.softmax(0).tolist())}


load_entailment = load_once(Entailment, fetch=locate)
