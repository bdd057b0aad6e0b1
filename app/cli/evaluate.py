"""`editksum evaluate`."""

from collections.abc import Sequence
from typing import Annotated, Any

import typer
from tqdm import tqdm

from app.cli.inputs import read_rows
from app.cli.options import Column, Device, Input, Json, Words
from app.cli.output import BAD_ROWS, Record, say, say_json, say_table, warn
from app.corpus import run_row
from core.errors import InputError
from core.evaluation.comparison import split_names
from core.evaluation.systems import make_systems, spread
from core.io.rows import BadRow
from core.metrics.settings import LABELS, choose_metrics

_MEANS = {
    "words": "Words",
    "stutter": "% that stutter",
    "copied_whole": "% of words in whole sentences",
    "overlap": "% of the reference in the article",
    "keywords": "Keywords",
    "rounds": "Rounds",
    "passes": "Decoder passes",
    "converged": "% stopped unchanged",
    "deleted": "Tokens deleted",
    "moved": "Tokens moved",
    "inserted": "Tokens inserted",
    "by_rule": "Tokens edited by a rule, besides",
    "any_deleted": "% with a deletion",
    "any_moved": "% with a move",
    "any_inserted": "% with an insertion",
    "deletes_keyword": "% in which the model deletes a keyword",
    "writes_word": "% with a word that its sentence lacks",
    "edits_again": "% changed after the first fill",
    "sentences": "Sentences checked",
    "refused": "  of them refused at first",
    "copies": "  of them copied",
    "strays_deleted": "% of strays deleted",
    "keywords_kept": "% of the rest kept",
    "others_kept": "% of other sentences' words kept",
}


def _listed(text: str) -> Any:
    return typer.Option(metavar="A,B", help=text)


def evaluate(
    source: Input,
    models: Annotated[
        str, _listed("Names, folders or hub ids; `candidate` is the row's own summary.")
    ],
    baseline: Annotated[
        str, typer.Option(metavar="M", help="A model, or `first-N` for the first N words.")
    ] = "lead",
    metrics: Annotated[str, _listed("As for `score`.")] = "rouge",
    words: Words = None,
    start: Annotated[str, _listed("Run the models from each of these starting drafts.")] = "",
    top_n: Annotated[str, _listed("Run them with each of these numbers of keywords.")] = "",
    threshold: Annotated[str, _listed("Run them with each of these thresholds.")] = "",
    probes: Annotated[
        bool, typer.Option("--probes", help="Also try drafts with strays and other sentences.")
    ] = False,
    unedited: Annotated[
        bool, typer.Option("--unedited", help="Also score each editor's extract and keywords.")
    ] = False,
    check: Annotated[bool, typer.Option(help="Check a rewriter's drafts.")] = True,
    rows: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Take N evenly spaced rows.")
    ] = None,
    column: Column = None,
    as_json: Json = False,
    device: Device = None,
) -> None:
    """Score models on a corpus with references, with paired intervals against a baseline."""

    starts, top_ns, thresholds = (o.replace(",", " ").split() for o in (start, top_n, threshold))
    systems = make_systems(split_names(models), baseline, words, starts, top_ns, thresholds, check)
    chosen, corpus = choose_metrics(metrics), spread(read_rows(source, column), rows)
    if not any(getattr(row, "summary", None) for row in corpus):
        raise InputError(
            'No row has a reference: a corpus needs a "summary" or "references". '
            "Name its column with --column summary=NAME."
        )
    from core.evaluation.evaluation import Evaluation

    evaluation, failed = Evaluation(systems, chosen, probes, unedited), 0
    for row in tqdm(corpus, unit="row", leave=False, disable=None):
        if isinstance(problem := run_row(evaluation.add, row), BadRow):
            failed += 1
            warn(f"row {row.id} is left out: {problem.error}")
    results = [{"corpus": source.name, **result} for result in evaluation.results()]
    if as_json:
        for result in results:
            say_json(result)
    elif failed < len(corpus):
        _show(results)
    if failed:
        raise typer.Exit(BAD_ROWS)


def _show(results: Sequence[Record]) -> None:
    def interval(cell: Record | None, sign: str = "") -> str:
        if not cell:
            return ""
        mean, low, high = (f"{cell[key] or 0:{sign}.2f}" for key in ("mean", "low", "high"))
        return mean if cell["low"] is None else f"{mean} ({low} to {high})"

    lines = [["", *(result["system"] for result in results)]]
    for metric, label in LABELS.items():
        lines.append([label, *(interval(r["scores"].get(metric)) for r in results)])
        lines.append(["  gain", *(interval(r["gains"].get(metric), "+") for r in results)])
    for key, label in _MEANS.items():
        lines.append([label, *(str(result["means"].get(key, "")) for result in results)])
    lines.append(["Balance", *("" if r["balance"] is None else str(r["balance"]) for r in results)])
    say_table([line for line in lines if any(line[1:])])
    say(
        f"\nMeans of {results[0]['rows']:,} rows, with 95% bootstrap intervals."
        f" A gain is over {results[0]['baseline']}, paired by row."
    )
