"""The tables of the Results tab and docs/results.md. Their words are in assets/results."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from app.tabs.published import PUBLISHED
from app.tabs.results.records import CORPORA, WORDS, Record, by_corpus, measured, score

ROUGE = ("rouge1", "rouge2", "rougeL")
_NAMES = {
    "candidate": "BART (its published summaries)",
    "build/headline-from-keywords": "the paper’s heads on MiniLM, 700 steps",
    "build/headline-from-empty": "the same, trained from empty drafts",
    "google-t5/t5-small": "t5-small",
    "bart": "BART",
}
_UNEDITED = {"extract": ": its search alone", "keywords": ": its keywords alone"}


Rows = list[list[str]]


class Table(NamedTuple):
    title: str
    method: str
    columns: list[str]
    claim: str  # what the table does or doesn't show,
    reason: str  # and why
    rows: Rows


def name_of(record: Record) -> str:
    start = record.get("settings", {}).get("start")
    model, in_int8, _ = str(record["model"]).partition(":int8")
    unchecked = record.get("settings", {}).get("check") is False
    suffix = _UNEDITED.get(record.get("unedited", ""), ", unchecked" if unchecked else "")
    suffix += " in int8" if in_int8 else ""
    return _NAMES.get(model, model) + (f", {start} start" if start else "") + suffix


def quality() -> Rows:
    rows: Rows = []
    for name in CORPORA:
        for r in (r for r in measured(name) if not r.get("unedited")):
            gains = [_gain(r, metric) for metric in ROUGE[:2]]
            means = _fixed([r["means"]["words"], r["means"]["stutter"]], 1)
            row = [f"{CORPORA[name][0]} ({r['rows']:,})", name_of(r), *_rouge(r), *gains, *means]
            if row[:2] not in (known[:2] for known in rows):
                rows.append(row)
    rows += [[c, "EditKSum, as published", *_fixed(v)] for c, v in PUBLISHED["quality"].items()]
    return rows


def edits() -> Rows:
    keys = "keywords deleted moved inserted rounds passes copied_whole finished".split()
    own = {
        model: r
        for name, (_, model) in reversed(CORPORA.items())
        for r in reversed(measured(name))  # so that a model's first record is the one kept
        if r["model"] == model
    }
    return [[model, *_fixed(r["means"][key] for key in keys)] for model, r in sorted(own.items())]


def editor() -> Rows:
    keys = ["deletes_keyword", "any_moved", "writes_word", "edits_again"]
    sentences = ["refused", "copies"]
    rows = []
    for name in ("news", "rewrite", "cased", "unchecked", "headline-paper", "ko-news"):
        for r in (r for r in measured(name) if r["model"].startswith(("en-", "ko-base"))):
            means = r["means"]
            shares = [means[key] for key in keys if key in means]
            shares += [100 * means[key] / means["sentences"] for key in sentences if key in means]
            corpus = f"{CORPORA.get(name, CORPORA['rewrite'])[0]} ({r['rows']:,})"
            rows.append([corpus, name_of(r), *_rouge(r)[:2], *_fixed([means["words"], *shares], 1)])
    return rows


def speed() -> Rows:
    keys = "median_ms p95_ms ratio passes rouge1 rouge2 peak_mb per_second".split()
    rows = [
        [name_of(r), *(f"{r[key]:,}" if key in r else "" for key in keys)]
        for r in measured("speed")
    ]
    paper = PUBLISHED["speed"]
    for name, (latency, iterations) in paper.items():
        ratio = f"{latency / paper['EditKSum'][0]:.1f}"
        rows.append([f"{name}, as published", str(latency), "", ratio, f"{iterations} iterations"])
    return rows


def starts() -> Rows:
    rows, paper = [], PUBLISHED["starts"]
    for r in measured("starts")[1:]:
        start = r["settings"].get("start", "keywords")
        counts = _fixed((r["means"][edit] for edit in ("deleted", "moved", "inserted")), 1)
        rows.append([start, *counts, *_fixed([r["balance"] or 0]), *_rouge(r)[:2]])
        if start in paper:
            moves, insertions, *rest = paper[start]
            rows[-1] += [f"{moves:,} / {insertions}", *_fixed(rest)]
    return rows


def selection() -> Rows:
    rows = []
    for key, label in (("top_n", "Top"), ("threshold", "Threshold")):
        for r in measured("selection"):
            if key in r["settings"]:
                means = _fixed([r["means"]["keywords"], r["means"]["words"]], 1)
                rows.append([f"{label} {r['settings'][key]}", *_rouge(r), *means])
        rows += [[f"{label} {n}, as published", *_fixed(v)] for n, v in PUBLISHED[key].items()]
    return rows


def overlap() -> Rows:
    ours = sorted(by_corpus().items(), key=lambda item: -item[1]["means"]["overlap"])
    rows = [[c, r["model"], f"{r['means']['overlap']:.1f}", _rouge(r)[1]] for c, r in ours]
    rows += [
        [corpus, "EditKSum, as published", f"{rate:.1f}", f"{two:.2f}"]
        for corpus, (rate, two) in PUBLISHED["overlap"].items()
    ]
    return rows


def keywords() -> Rows:
    rows = [
        [name_of(r), *_rouge(r), *(_gain(r, metric) for metric in ROUGE)]
        for r in reversed(measured("keywords"))
    ]
    without, with_keywords = PUBLISHED["keywords"].values()
    gains = [f"{a - b:+.2f}" for a, b in zip(with_keywords, without, strict=True)]
    rows.append(["EditKSum, as published", *_fixed(with_keywords), *gains])
    rows.append(["EDITOR with BERT, as published", *_fixed(without)])
    return rows


def keybertscore() -> Rows:
    metrics = ["keybertscore_mss", "keybertscore_mmr", "bleu", *ROUGE, "bertscore", "coverage"]
    rows = [
        [r["model"], *_fixed([*(score(r, metric) for metric in metrics), r["means"]["words"]], 1)]
        for r in measured("keybertscore")
    ]
    rows += [
        [f"{name}, as published", *_fixed([*values, *PUBLISHED["korean"].get(name, [])], 1)]
        for name, values in PUBLISHED["keybertscore"].items()
    ]
    return rows


TABLES: dict[str, Callable[[], Rows]] = {
    rows.__name__: rows
    for rows in (speed, quality, editor, edits, starts, selection, overlap, keywords, keybertscore)
}


def make_table(name: str) -> Table:
    """One of `TABLES`. A short row is filled with empty cells."""
    words, rows = WORDS["tables"][name], TABLES[name]()
    return Table(**words, rows=[row + [""] * (len(words["columns"]) - len(row)) for row in rows])


def _fixed(values: Iterable[float], digits: int = 2) -> list[str]:
    return [f"{value:.{digits}f}" for value in values]


def _rouge(record: Record) -> list[str]:
    return _fixed(score(record, metric) for metric in ROUGE)


def _gain(record: Record, metric: str) -> str:
    gain = record["gains"].get(metric)
    return "{mean:+.2f} ({low:+.1f} to {high:+.1f})".format(**gain) if gain else ""
