"""`make labels`: spells out the rows of `data/` as corpora in `build/data/`.

A corpus's sentences may not be kept in this project. So a row names its `corpus` and `id`, and
gives a text as parts: `[start, end]` for the article's characters, or a string.
"""

import json
import os
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from core.io.corpus import load_corpus
from core.io.rows import Row, RowId
from core.paths import ROOT

TEXTS = ("text", "summary", "candidate")


def corpus_rows(corpus: str) -> list[Row]:
    """Of a corpus in `EDITKSUM_DATA`, named with its split."""
    rows = load_corpus(Path(os.environ["EDITKSUM_DATA"], f"{corpus}.jsonl.gz"), {}).rows
    return [row for row in rows if isinstance(row, Row)]


@cache
def articles(corpus: str) -> dict[RowId, str]:
    return {row.id: row.text for row in corpus_rows(corpus)}


def spelled_rows(file: Path) -> Iterator[dict[str, Any]]:
    """A row without a `text` gets its whole article."""
    for row in map(json.loads, file.read_text(encoding="utf-8").splitlines()):
        article = articles(row["corpus"])[row["id"]] if "corpus" in row else row["text"]
        for field in TEXTS:
            if isinstance(parts := row.get(field), list):
                row[field] = "".join(p if isinstance(p, str) else article[slice(*p)] for p in parts)
        yield {"text": article} | row


if __name__ == "__main__":
    (folder := ROOT / "build" / "data").mkdir(parents=True, exist_ok=True)
    for file in (ROOT / "data").glob("*.jsonl"):
        lines = (json.dumps(row) + "\n" for row in spelled_rows(file))
        (folder / file.name).write_text("".join(lines), encoding="utf-8")
