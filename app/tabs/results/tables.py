"""The tables that both the Results tab and docs/results.md show."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from app.tabs.published import PUBLISHED
from app.tabs.results.records import CORPORA, Record, by_corpus, by_start, measured, score

ROUGE = ("rouge1", "rouge2", "rougeL")
_NAMES = {
    "candidate": "BART (its published summaries)",
    "build/headline-from-keywords": "the paper’s heads on MiniLM, 700 steps",
    "build/headline-from-empty": "the same, trained from empty drafts",
    "google-t5/t5-small": "t5-small",
    "bart": "BART",
}
_UNEDITED = {"extract": ": its search alone", "keywords": ": its keywords alone"}


class Table(NamedTuple):
    title: str
    method: str
    columns: list[str]
    rows: list[list[str]]


def name_of(record: Record) -> str:
    start = record.get("settings", {}).get("start")
    model, in_int8, _ = str(record["model"]).partition(":int8")
    unchecked = record.get("settings", {}).get("check") is False
    suffix = _UNEDITED.get(record.get("unedited", ""), ", unchecked" * unchecked)
    suffix += " in int8" * bool(in_int8)
    return _NAMES.get(model, model) + (f", {start} start" if start else "") + suffix


def quality(names: Sequence[str] = ()) -> Table:
    """The table of the result files named; by default of all, with the published figures."""
    rows: list[list[str]] = []
    for name in names or CORPORA:
        for r in (r for r in measured(name) if names or not r.get("unedited")):
            gains = [_gain(r, metric) for metric in ROUGE[:2]]
            means = _fixed([r["means"]["words"], r["means"]["stutter"]], 1)
            row = [f"{CORPORA[name][0]} ({r['rows']:,})", name_of(r), *_rouge(r), *gains, *means]
            rows += [row] * (row not in rows)
    if not names:
        rows += [[c, "EditKSum, as published", *_fixed(v)] for c, v in PUBLISHED["quality"].items()]
    return _table(
        "Quality (the paper’s Table 2)",
        "Test splits, with the number of rows. A gain is over the corpus’s first row: the first"
        " three sentences (lead) or so many first words. It is paired by row, with a 95% bootstrap"
        " interval. A summary stutters if it doubles a word that its article doesn’t.",
        "Corpus|Model|ROUGE-1|ROUGE-2|ROUGE-L|Gain in ROUGE-1|Gain in ROUGE-2|Words|% stutter",
        rows,
    )


def edits() -> Table:
    keys = [
        "keywords",
        "deleted",
        "moved",
        "inserted",
        "rounds",
        "passes",
        "copied_whole",
        "finished",
    ]
    own = {
        model: r
        for name, (_, model) in reversed(CORPORA.items())
        for r in measured(name)
        if r["system"] == model
    }
    return _table(
        "What each model does with its own keywords",
        "Means a summary, on the model’s own test split. “In whole sentences” counts the words in"
        " runs that copy nine tenths or more of a source sentence. The last column counts the"
        " summaries that a rule finished; its edits are not among the others.",
        "Model|Keywords|Deleted|Moved|Inserted|Rounds|Decoder passes|% in whole sentences"
        "|% finished by rule",
        ([model, *_fixed(r["means"][key] for key in keys)] for model, r in sorted(own.items())),
    )


def editor() -> Table:
    keys = ["deletes_keyword", "writes_word", "edits_again"]
    sentences = ["repairs", "copies"]
    rows = []
    for name in ("news", "rewrite", "unchecked", "headline-paper"):
        for r in (r for r in measured(name) if r["model"].startswith("en-")):
            means = r["means"]
            shares = [means[key] for key in keys if key in means]
            shares += [100 * means[key] / means["sentences"] for key in sentences if key in means]
            corpus = f"{CORPORA.get(name, CORPORA['rewrite'])[0]} ({r['rows']:,})"
            rows.append([corpus, name_of(r), *_rouge(r)[:2], *_fixed([means["words"], *shares], 1)])
    return _table(
        "What the editor adds",
        "Each editor beside what it starts from. en-news and en-rewrite share one search. The next"
        " three columns are percentages of summaries: the model deletes a keyword, writes a word"
        " that its source sentence lacks (not an opening “The”), or edits after the first fill,"
        " which includes its repairs of refused drafts. The last two are percentages of sentences.",
        "Corpus|Model|ROUGE-1|ROUGE-2|Words|Deletes|New word|Edits again|Repaired|Copied by rule",
        rows,
    )


def speed() -> Table:
    keys = "median_ms p95_ms ratio passes rouge1 rouge2 peak_mb per_second".split()
    rows = [
        [name_of(r), *(f"{r[key]:,}" if key in r else "" for key in keys)]
        for r in measured("speed")
    ]
    paper = PUBLISHED["speed"]
    for name, (latency, iterations) in paper.items():
        ratio = f"{latency / paper['EditKSum'][0]:.1f}"
        rows.append([f"{name}, as published", str(latency), "", ratio, f"{iterations} iterations"])
    return _table(
        "Speed (Table 3)",
        "One run on two CPU cores, one article at a time. Every model reads the same first 512"
        " tokens of 20 CNN/DailyMail articles, and t5-small and BART write greedily to the length"
        " of en-rewrite’s summary, whose time includes its check. Our editors run in int8,"
        " and the peers in float32 under transformers, or in int8 under CTranslate2. The paper"
        " timed a GPU.",
        "Model|Median, ms|95th percentile|Ratio|Decoder passes|ROUGE-1|ROUGE-2|Peak MB"
        "|Articles a second, in batches of 8",
        rows,
    )


def starts() -> Table:
    rows, paper = [], PUBLISHED["starts"]
    for start, r in by_start().items():
        counts = _fixed((r["means"][edit] for edit in ("deleted", "moved", "inserted")), 1)
        rows.append([start, *counts, *_fixed([r["balance"] or 0]), *_rouge(r)[:2]])
        if start in paper:
            moves, insertions, *rest = paper[start]
            rows[-1] += [f"{moves:,} / {insertions}", *_fixed(rest)]
    return _table(
        "Starting drafts (Table 1)",
        "en-news on 200 CNN/DailyMail articles. Balance is the smaller over the larger of"
        " repositions (deletions and moves) and insertions.",
        "Start|Deleted|Moved|Inserted|Balance|ROUGE-1|ROUGE-2|Paper: repositions / insertions"
        "|Paper: balance|Paper: ROUGE-1|Paper: ROUGE-2",
        rows,
    )


def selection() -> Table:
    rows = []
    for key, label in (("top_n", "Top"), ("threshold", "Threshold")):
        for r in measured("selection"):
            if key in r["settings"]:
                means = _fixed([r["means"]["keywords"], r["means"]["words"]], 1)
                rows.append([f"{label} {r['settings'][key]}", *_rouge(r), *means])
        rows += [[f"{label} {n}, as published", *_fixed(v)] for n, v in PUBLISHED[key].items()]
    return _table(
        "Top-N and threshold (Table 4)",
        "en-news on the same 200 articles. Its scores are probabilities, so its thresholds are not"
        " on the paper’s scale.",
        "Keywords|ROUGE-1|ROUGE-2|ROUGE-L|Keywords taken|Words",
        rows,
    )


def overlap() -> Table:
    ours = sorted(by_corpus().items(), key=lambda item: -item[1]["means"]["overlap"])
    rows = [[c, r["model"], f"{r['means']['overlap']:.1f}", _rouge(r)[1]] for c, r in ours]
    rows += [
        [corpus, "EditKSum, as published", f"{rate:.1f}", f"{two:.2f}"]
        for corpus, (rate, two) in PUBLISHED["overlap"].items()
    ]
    return _table(
        "Overlap against quality (Table 5)",
        "Overlap is the share of a reference’s tokens that its article has.",
        "Corpus|Model|Overlap, %|ROUGE-2",
        rows,
    )


def keywords() -> Table:
    rows = [
        [name_of(r), *_rouge(r), *(_gain(r, metric) for metric in ROUGE)]
        for r in reversed(measured("keywords"))
    ]
    without, with_keywords = PUBLISHED["keywords"].values()
    gains = [f"{a - b:+.2f}" for a, b in zip(with_keywords, without, strict=True)]
    rows.append(["EditKSum, as published", *_fixed(with_keywords), *gains])
    rows.append(["EDITOR with BERT, as published", *_fixed(without)])
    return _table(
        "The gain from keywords (section 5.1)",
        "Gigaword’s test split. The two models here share their heads, data and number of steps.",
        "Model|ROUGE-1|ROUGE-2|ROUGE-L|Gain in ROUGE-1|Gain in ROUGE-2|Gain in ROUGE-L",
        rows,
    )


def keybertscore() -> Table:
    metrics = ["keybertscore_mss", "keybertscore_mmr", "bleu", *ROUGE, "bertscore", "coverage"]
    rows = [
        [r["model"], *_fixed([*(score(r, metric) for metric in metrics), r["means"]["words"]], 1)]
        for r in measured("keybertscore")
    ]
    rows += [
        [f"{name}, as published", *_fixed([*values, *PUBLISHED["korean"].get(name, [])], 1)]
        for name, values in PUBLISHED["keybertscore"].items()
    ]
    return _table(
        "The Korean variants (the KeyBERTScore paper’s Tables I to III)",
        "100 Korean press releases, with each model aiming at 19 words. The paper scored KoBART on"
        " 1,000 other articles, so only the order of the variants can be compared.",
        "Model|Max Sum|MMR|BLEU|ROUGE-1|ROUGE-2|ROUGE-L|BERTScore|Coverage|Words",
        rows,
    )


TABLES: dict[str, Callable[[], Table]] = {
    table.__name__: table
    for table in (speed, quality, editor, edits, starts, selection, overlap, keywords, keybertscore)
}


def _table(title: str, method: str, columns: str, rows: Iterable[list[str]]) -> Table:
    """A short row is filled up with empty cells."""
    head = columns.split("|")
    return Table(title, method, head, [row + [""] * (len(head) - len(row)) for row in rows])


def _fixed(values: Iterable[float], digits: int = 2) -> list[str]:
    return [f"{value:.{digits}f}" for value in values]


def _rouge(record: Record) -> list[str]:
    return _fixed(score(record, metric) for metric in ROUGE)


def _gain(record: Record, metric: str) -> str:
    gain = record["gains"].get(metric)
    return "{mean:+.2f} ({low:+.1f} to {high:+.1f})".format(**gain) if gain else ""
