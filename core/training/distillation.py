"""Sequence-level distillation: a teacher's summaries in place of the references."""

import hashlib
import json
from collections.abc import Sequence
from pathlib import Path

from tqdm import tqdm

from core.summarizers import catalogue
from core.summarizers.base import MAX_CHARACTERS, Settings
from core.training.cache import cache_file
from core.training.corpora import Pair


def distil(pairs: Sequence[Pair], teacher: str, folder: Path) -> list[Pair]:
    """Replace the references with a teacher's summaries, saving each in `folder` at once."""
    taught = []
    for text, _, columns in tqdm(pairs, "Distilling", unit="article", mininterval=10):
        key = hashlib.sha256(json.dumps([teacher, text]).encode()).hexdigest()
        path = folder / key[:2] / key[2:26]
        if not path.exists():
            summary = catalogue.load(teacher).summarize(text[:MAX_CHARACTERS], Settings()).summary
            with cache_file(path) as file:
                file.write(summary.encode())
        taught.append(Pair(text, path.read_bytes().decode(), columns))
    return taught
