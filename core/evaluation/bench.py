"""An editor beside left-to-right models: the same input, the same length, turn by turn."""

from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from importlib.util import find_spec
from multiprocessing import get_context
from statistics import fmean, median
from typing import Any

import numpy as np
from tqdm import tqdm

from core.editing.trace import Trace
from core.errors import InputError
from core.evaluation.contestants import INT8, call, peak_megabytes
from core.io.rows import Row
from core.metrics.rouge import rouge
from core.summarizers.base import MAX_CHARACTERS
from core.text.language import detect_language
from core.text.words import count_words

BATCH = 8
LONGER = 10  # articles joined into one, to see how the editor's time grows


def bench(editor: str, peers: Sequence[str], rows: Sequence[Row]) -> list[dict[str, Any]]:
    """One record for each model, the editor's first. The models take turns to compute."""
    if any(name.endswith(INT8) for name in peers) and not find_spec("ctranslate2"):
        raise InputError(f"A peer with {INT8} needs CTranslate2: pip install ctranslate2.")
    names, spawn = [editor, *peers], get_context("spawn")
    with ExitStack() as stack:
        processes = {name: stack.enter_context(ProcessPoolExecutor(1, spawn)) for name in names}

        def ask(name: str, method: str, *arguments: Any) -> tuple[Any, float]:
            return processes[name].submit(call, name, method, *arguments).result()

        # One line, as the seq2seq models read it, and as much as fits them all.
        whole = [" ".join(row.text.split()) for row in rows]
        texts = [min((ask(name, "fit", text)[0] for name in names), key=len) for text in whole]
        for name in names:
            ask(name, "run", texts[0], 5)  # a first run is slower
        runs: dict[str, list[tuple[Trace, float]]] = {name: [] for name in names}
        for text in tqdm(texts, "Batch size 1", unit="article", leave=False, disable=None):
            runs[editor].append(ask(editor, "run", text, 1))
            for name in peers:
                runs[name].append(ask(name, "run", text, count_words(runs[editor][-1][0].summary)))

        records = [_record(name, runs[name], rows) for name in names]
        words = round(fmean(count_words(trace.summary) for trace, _ in runs[editor][:BATCH]))
        for name, record in zip(names, records, strict=True):
            record["ratio"] = round(record["median_ms"] / records[0]["median_ms"], 1)
            peak = processes[name].submit(peak_megabytes).result()
            if peak and not name.endswith(INT8):  # whose process holds the float32 weights too
                record["peak_mb"] = peak
            if "rounds" in record:
                shares = (ask(name, "encode", trace.text)[1] / taken for trace, taken in runs[name])
                record["encoder_share"] = round(100 * median(shares))
            _, seconds = ask(name, "run_batch", texts[:BATCH], words)
            record["per_second"] = round(len(texts[:BATCH]) / seconds, 2)

        growth = []  # the time for whole articles joined, over their mean time apart
        for parts in (whole[at : at + LONGER] for at in range(0, len(whole) - LONGER + 1, LONGER)):
            if len(joined := " ".join(parts)) <= MAX_CHARACTERS:
                apart = fmean(ask(editor, "run", text, 1)[1] for text in parts)
                growth.append(ask(editor, "run", joined, 1)[1] / apart)
        if growth:
            records[0]["growth"] = round(median(growth), 1)
    return records


def _record(name: str, runs: Sequence[tuple[Trace, float]], rows: Sequence[Row]) -> dict[str, Any]:
    traces, seconds = zip(*runs, strict=True)
    figures = {
        "median_ms": 1000 * median(seconds),
        "p95_ms": 1000 * float(np.percentile(seconds, 95)),
        "passes": fmean(trace.decoder_passes for trace in traces),
        "words": fmean(count_words(trace.summary) for trace in traces),
    }
    if traces[0].steps:
        figures["rounds"] = fmean(trace.rounds for trace in traces)
    scores = [
        rouge(trace.summary, row.summary, detect_language(row.text))
        for trace, row in zip(traces, rows, strict=True)
        if row.summary
    ]
    for key in scores[0] if scores else ():
        figures[key] = fmean(score[key].f for score in scores)
    return {"model": name, "rows": len(runs)} | {k: round(v, 1) for k, v in figures.items()}
