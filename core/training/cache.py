"""The frozen encoder's states, computed once and memory-mapped from disk."""

import hashlib
import io
import json
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import numpy as np
import torch

from core.io.whole import make_folder, write_whole
from core.model.backbone import Backbone


def cache_folder() -> Path:
    return Path(os.environ.get("EDITKSUM_CACHE") or Path.home() / ".cache" / "editksum")


@contextmanager
def cache_file(path: Path) -> Iterator[BinaryIO]:
    """A file to write to, which appears whole when the block ends."""
    yield (file := io.BytesIO())
    make_folder(path.parent)
    write_whole({path: file.getvalue()})


class StateCache:
    """`cache[i]` is `backbone.encode(texts)[i]`, to within a byte a number.

    It is one file, whose name is the hash of all that went into it, so a changed corpus or setting
    can't meet stale states, and recipes that share articles share their files.
    """

    def __init__(
        self, backbone: Backbone, texts: Sequence[Sequence[str]], layers: Sequence[int], window: int
    ) -> None:
        key = json.dumps([backbone.name, backbone.int8, list(layers), window, texts])
        path = cache_folder() / "states" / f"{hashlib.sha256(key.encode()).hexdigest()[:24]}.npy"
        if not path.exists():
            states = backbone.encode(texts, layers, window)
            with cache_file(path) as file:
                np.save(file, np.concatenate([_pack(words) for words in states]))
        ends = np.cumsum([len(words) for words in texts])
        self._rows = np.split(np.load(path, mmap_mode="r"), ends[:-1])

    def __getitem__(self, index: int) -> torch.Tensor:
        rows = torch.from_numpy(np.array(self._rows[index]))
        return rows[:, :-4] * rows[:, -4:].contiguous().view(torch.float32)


def _pack(states: torch.Tensor) -> np.ndarray:
    """One signed byte a number, then the four bytes of the word's scale."""
    scale = states.abs().amax(-1, keepdim=True).clamp_min(1e-6) / 127
    values = (states / scale).round().to(torch.int8)
    return torch.cat([values, scale.view(torch.int8)], -1).cpu().numpy()
