"""A sentence-transformers model that reads the whole of a text, shared by all the metrics."""

import threading
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.device import chosen_device, keep_freed_memory
from core.errors import ModelUnavailable
from core.hub import locate
from core.loading import hide_loading_bars, load_once

Vectors = NDArray[np.float32]

_BATCH = 64


class Embedder:
    """Its vectors have length 1, so that a dot product is a cosine."""

    def __init__(self, name: str) -> None:
        from sentence_transformers import SentenceTransformer

        hide_loading_bars()
        keep_freed_memory()
        found, device = locate(name), str(chosen_device())
        try:
            self._model: Any = SentenceTransformer(
                found, device=device, model_kwargs={"use_safetensors": True}
            )
        except (OSError, ValueError) as error:
            raise ModelUnavailable(
                f"The embedder {name} could not be loaded.",
                "Give a sentence-transformers folder or hub id; the first use of a hub id needs"
                " a connection to huggingface.co.",
            ) from error
        self._model.eval()
        self._turn = threading.Lock()  # the tokenizer keeps its options between calls

    def phrases(self, phrases: Sequence[str]) -> Vectors:
        """(phrases, width)"""
        with self._turn:
            rows = self._model.tokenizer(list(phrases), truncation=True)["input_ids"]
        # A batch holds phrases of one length, so that no work goes into padding.
        lengths, vectors = np.array([len(row) for row in rows]), dict[int, Vectors]()
        for length in np.unique(lengths):
            group = np.flatnonzero(lengths == length)
            for batch in np.split(group, range(_BATCH, len(group), _BATCH)):
                found = self._run([rows[i] for i in batch], "sentence_embedding")
                vectors.update(zip(batch, found, strict=True))
        return _unit(np.array([vectors[i] for i in range(len(rows))]))

    def document(self, text: str) -> Vectors:
        """(width,): the mean over windows, where the model alone would read only the first."""
        rows, special = self._windows(text, self._model.max_seq_length)
        vectors = _unit(np.concatenate([self._run([row], "sentence_embedding") for row in rows]))
        return _unit(np.array([mask.count(0) for mask in special], dtype=np.float32) @ vectors)

    def tokens(self, text: str) -> tuple[Vectors, NDArray[np.bool_]]:
        """The last layer's state for each token, and which of the tokens are special."""
        rows, special = self._windows(text, max(512, self._model.max_seq_length))
        states = [self._run([row], "token_embeddings")[0] for row in rows]
        return np.concatenate(states), np.concatenate(special).astype(bool)

    def _windows(self, text: str, size: int) -> tuple[list[list[int]], list[list[int]]]:
        with self._turn:
            cut = self._model.tokenizer(
                text,
                truncation=True,
                max_length=size,
                return_overflowing_tokens=True,
                return_special_tokens_mask=True,
            )
        return cut["input_ids"], cut["special_tokens_mask"]

    def _run(self, rows: list[list[int]], output: str) -> Vectors:
        import torch

        ids = torch.tensor(rows, device=self._model.device)
        with torch.inference_mode():
            found = self._model({"input_ids": ids, "attention_mask": torch.ones_like(ids)})
        return found[output].float().cpu().numpy()


load_embedder = load_once(Embedder, fetch=locate)


def _unit(vectors: Vectors) -> Vectors:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-12)
