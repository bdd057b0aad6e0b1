"""An editor beside left-to-right models: the same input, the same length, turn by turn."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from importlib.util import find_spec
from multiprocessing import get_context
from statistics import fmean, median
from typing import Any

import numpy as np
from tqdm import tqdm

from core.errors import InputError
from core.evaluation.contestants import INT8, Timed, call, peak_megabytes
from core.io.rows import Row
from core.metrics.rouge import rouge
from core.summarizers.base import MAX_CHARACTERS
from core.text.language import detect_language
from core.text.words import count_words

BATCH = 8
LONGER = 10  # articles joined into one, to see how the editor's time grows

Ask = Callable[..., Any]  # a model's name, a contestant's method and its arguments


def bench(editor: str, peers: Sequence[str], rows: Sequence[Row]) -> list[dict[str, Any]]:
    """One record for each model, the editor's first. The models take turns to compute."""
    if any(name.endswith(INT8) for name in peers) and not find_spec("ctranslate2"):
        raise InputError(f"A peer with {INT8} needs CTranslate2: pip install ctranslate2.")
    with ExitStack() as stack:
        processes = {
            name: stack.enter_context(ProcessPoolExecutor(1, get_context("spawn")))
            for name in [editor, *peers]
        }

        def ask(name: str, *question: Any) -> Any:
            return processes[name].submit(call, name, *question).result()

        # One line, as the seq2seq models read it, and as much as fits them all.
        whole = [" ".join(row.text.split()) for row in rows]
        texts = [min((ask(name, "fit", text) for name in processes), key=len) for text in whole]
        for name in processes:
            ask(name, "run", texts[0], 5)  # a first run is slower
        runs: dict[str, list[Timed]] = {name: [] for name in processes}
        for text in tqdm(texts, "Batch size 1", unit="article", leave=False, disable=None):
            runs[editor].append(ask(editor, "run", text, None))
            for name in peers:
                runs[name].append(ask(name, "run", text, count_words(runs[editor][-1].summary)))

        records = [_record(name, timed, runs[editor], rows) for name, timed in runs.items()]
        batch = texts[:BATCH]
        words = round(fmean(count_words(run.summary) for run in runs[editor][:BATCH]))
        for record in records:
            name = record["model"]
            peak = processes[name].submit(peak_megabytes).result()
            if peak and not name.endswith(INT8):  # whose process holds the float32 weights too
                record["peak_mb"] = peak
            record["per_second"] = round(len(batch) / ask(name, "run_batch", batch, words), 2)
        if growth := list(_growth(ask, editor, whole)):
            records[0]["growth"] = round(median(growth), 1)
    return records


def _record(
    name: str, runs: Sequence[Timed], editor: Sequence[Timed], rows: Sequence[Row]
) -> dict[str, Any]:
    seconds = [run.seconds for run in runs]
    record = {
        "model": name,
        "rows": len(runs),
        "median_ms": round(1000 * median(seconds), 1),
        "p95_ms": round(1000 * float(np.percentile(seconds, 95)), 1),
        "ratio": round(median(seconds) / median(run.seconds for run in editor), 1),
        "passes": round(fmean(run.passes for run in runs), 1),
        "words": round(fmean(count_words(run.summary) for run in runs), 1),
    }
    if runs[0].rounds is not None:
        record["rounds"] = round(fmean(run.rounds or 0 for run in runs), 1)
        record["encoder_share"] = round(
            100 * median((run.encoder_seconds or 0) / run.seconds for run in runs)
        )
    scores = [
        rouge(run.summary, row.summary, detect_language(row.text))
        for run, row in zip(runs, rows, strict=True)
        if row.summary
    ]
    for key in scores[0] if scores else ():
        record[key] = round(fmean(score[key].f for score in scores), 1)
    return record


def _growth(ask: Ask, editor: str, texts: Sequence[str]) -> Iterator[float]:
    """The time for whole articles joined, over their mean time apart."""
    for at in range(0, len(texts) - LONGER + 1, LONGER):
        parts = texts[at : at + LONGER]
        if len(joined := " ".join(parts)) <= MAX_CHARACTERS:
            apart = fmean(ask(editor, "run", text, None).seconds for text in parts)
            yield ask(editor, "run", joined, None).seconds / apart
