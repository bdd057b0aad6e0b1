"""What int8 costs and saves: `python -m tools.precision MODEL CORPUS`, on rows with a summary."""

import os
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from statistics import fmean
from typing import Annotated

import typer

import editksum
from app.cli.inputs import read_rows
from app.cli.output import say_table
from core.device import PRECISION
from core.editing.trace import Trace
from core.evaluation.systems import spread
from core.io.rows import Row
from core.metrics.rouge import rouge
from core.text.language import detect_language


def summarize_all(precision: str, model: str, rows: Sequence[Row]) -> list[Trace]:
    os.environ[PRECISION] = precision
    return [editksum.summarize(row.text, model) for row in rows]


def main(model: str, corpus: Path, rows: Annotated[int, typer.Option(min=1)] = 300) -> None:
    chosen = spread([r for r in read_rows(corpus, None) if isinstance(r, Row) and r.summary], rows)
    table = [[model, "ROUGE-1", "ROUGE-2", "% as in float32", "Time"]]
    exact: list[Trace] = []
    for name, precision in {"float32": "float32", "int8": "auto"}.items():
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            traces = process.submit(summarize_all, precision, model, chosen).result()
        exact = exact or traces
        scores = [
            rouge(trace.summary, row.summary or "", detect_language(row.text))
            for trace, row in zip(traces, chosen, strict=True)
        ]
        figures = [fmean(score[key].f for score in scores) for key in ("rouge1", "rouge2")]
        figures.append(
            100 * fmean(a.summary == b.summary for a, b in zip(traces, exact, strict=True))
        )
        figures.append(sum(t.seconds or 0 for t in traces) / sum(t.seconds or 0 for t in exact))
        table.append([name, *(f"{figure:.2f}" for figure in figures)])
    say_table(table)


if __name__ == "__main__":
    typer.run(main)
