"""The commands that measure models: `evaluate` for quality, and `bench` for speed."""

from collections.abc import Sequence
from pathlib import Path

from app.cli import options
from app.cli.inputs import read_rows, refuse_columns
from app.cli.options import argument, flag, option
from app.cli.output import Record, finish, say, say_json, say_table, warn
from app.corpus import run_rows
from core.errors import InputError
from core.evaluation.comparison import split_names
from core.evaluation.systems import make_systems, spread
from core.io.rows import BadRow, Row
from core.metrics.settings import LABELS, choose_metrics
from core.paths import ASSETS
from core.summarizers.base import check_text
from core.text.language import detect_language

Column = list[tuple[str, object]]  # of a table: each line's label, and its value or None

_ROWS = "Take N evenly spaced rows."
_PEERS = "Names, folders or hub ids. With :int8 after it, one runs under CTranslate2."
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
_TIMES = {
    "median_ms": "Median, ms",
    "p95_ms": "95th percentile, ms",
    "ratio": "Median over the editor's",
    "encoder_share": "% of the time in the encoder",
    "peak_mb": "Peak memory, MB",
    "per_second": "Articles a second, in a batch",
    "growth": "Ten articles as one, over one",
}


def evaluate(
    source: Path = options.INPUT,
    models: str = option(..., "A,B", "Names, folders or hub ids; `candidate` is the row's own."),
    baseline: str = option("lead", "M", "A model, or `first-N` for the first N words."),
    metrics: str = option("rouge", "A,B", "As for `score`."),
    words: int | None = options.WORDS,
    start: str = option("", "A,B", "Run the models from each of these starting drafts."),
    top_n: str = option("", "A,B", "Run them with each of these numbers of keywords."),
    threshold: str = option("", "A,B", "Run them with each of these thresholds."),
    probes: bool = flag("--probes", "Also try drafts with strays and other sentences."),
    unedited: bool = flag("--unedited", "Also score each editor's extract and keywords."),
    check: bool = options.CHECK,
    rows: int | None = option(None, "N", _ROWS, min=1),
    column: list[str] | None = options.COLUMN,
    as_json: bool = options.JSON,
    device: str | None = options.DEVICE,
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

    evaluation, bad = Evaluation(systems, chosen, probes, unedited), []
    for problem in filter(None, run_rows(corpus, evaluation.add)):
        bad.append(problem)
        warn(f"row {problem.id} is left out: {problem.error}")
    results = [{"corpus": source.name, **result} for result in evaluation.results()]
    cells = [_cells(result) for result in results]
    note = f"Means of {len(corpus) - len(bad):,} rows, with 95% bootstrap intervals."
    _print(results, cells, f"{note} A gain is over {systems[0].name}, paired by row.", as_json)
    finish(bad)


def bench(
    source: Path | None = argument(None, "[INPUT]", "Articles; else the page's English examples."),
    model: str = option("en-rewrite", "M", "The editor to time."),
    peers: str = option("google-t5/t5-small,bart", "A,B", _PEERS),
    rows: int = option(20, "N", _ROWS, min=1),
    column: list[str] | None = options.COLUMN,
    as_json: bool = options.JSON,
    device: str | None = options.DEVICE,
) -> None:
    """Time an editor beside greedy left-to-right models, on the same first 512 tokens."""
    others = [name for name in split_names(peers) if name != model]
    if source:
        corpus = read_rows(source, column)
    else:
        refuse_columns(column)
        examples = (read_rows(path, None)[0] for path in sorted(ASSETS.glob("summarize/*.txt")))
        corpus = [r for r in examples if isinstance(r, Row) and detect_language(r.text) == "en"]
    # A bad row ends the command, as timings of other rows would mislead.
    for problem in filter(None, run_rows(spread(corpus, rows), lambda row: check_text(row.text))):
        raise InputError(f"Row {problem.id}: {problem.error}")
    chosen = [row for row in spread(corpus, rows) if not isinstance(row, BadRow)]
    from core.evaluation.bench import bench as run

    name, labels = source.name if source else "examples", _TIMES | _MEANS | LABELS
    records = [{"corpus": name, **record} for record in run(model, others, chosen)]
    cells = [[("", r["model"]), *((labels[key], r.get(key)) for key in labels)] for r in records]
    note = f"{len(chosen)} articles, one at a time. Seq2seq peers write as many words as {model}."
    _print(records, cells, note, as_json)


def _cells(result: Record) -> Column:
    def interval(cell: Record | None, sign: str = "") -> str | None:
        if not cell:
            return None
        mean, low, high = (f"{cell[key] or 0:{sign}.2f}" for key in ("mean", "low", "high"))
        return mean if cell["low"] is None else f"{mean} ({low} to {high})"

    cells: Column = [("", result["system"])]
    for metric, label in LABELS.items():
        cells.append((label, interval(result["scores"].get(metric))))
        cells.append(("  gain", interval(result["gains"].get(metric), "+")))
    cells += [(label, result["means"].get(key)) for key, label in _MEANS.items()]
    return [*cells, ("Balance", result["balance"])]


def _print(records: Sequence[Record], columns: list[Column], note: str, as_json: bool) -> None:
    """The records, or else a table with a column for each, less its empty lines."""
    if as_json:
        for record in records:
            say_json(record)
    elif records[0]["rows"]:
        lines = [
            [cells[0][0], *("" if value is None else str(value) for _, value in cells)]
            for cells in zip(*columns, strict=True)
        ]
        say_table([line for line in lines if any(line[1:])])
        say(f"\n{note}")
