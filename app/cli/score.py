"""`editksum score`, and the evidence for faithfulness, which `inspect` prints too."""

from collections.abc import Iterable
from pathlib import Path

from app.cli import options
from app.cli.inputs import read_rows, refuse_columns
from app.cli.options import argument, option
from app.cli.output import Record, print_rows, say, say_table, warn
from core.errors import InputError
from core.io.articles import article_id, read_article
from core.io.corpus import is_corpus
from core.io.fairseq import is_log
from core.io.rows import Row
from core.metrics.faithfulness import Claim
from core.metrics.scorer import scorer_for
from core.metrics.settings import METRICS, MetricSettings, choose_metrics

_SHOWN_KEYWORDS = 15


def score(
    source: Path | None = argument(None, "[INPUT]", "A corpus with `text` and `candidate`."),
    article: Path | None = option(None, "F", "In place of a corpus: the article's file."),
    candidate: Path | None = option(None, "F", "The file of the summary to judge."),
    reference: list[Path] | None = option(None, "F", "A reference's file. Repeat it for several."),
    metrics: str | None = option(None, "A,B", f"Only these, of: {', '.join(METRICS)}."),
    phrases: int = options.PHRASES,
    ngrams: str | None = options.NGRAMS,
    diversity: float = options.DIVERSITY,
    embedder: str | None = options.EMBEDDER,
    column: list[str] | None = options.COLUMN,
    as_json: bool = options.JSON,
    device: str | None = options.DEVICE,
) -> None:
    """Score summaries against their articles, and against references where there are any."""
    settings = MetricSettings.among(locals())
    chosen = None if metrics is None else choose_metrics(metrics)

    def work(row: Row) -> list[Record]:
        if row.candidate is None:
            raise InputError('The row has no "candidate", the summary to be judged.')
        scored = scorer_for(row.text, settings).score(row.candidate, row.references, chosen)
        claims = quoted_claims(scored.claims, row.text, row.candidate)
        return [scored.model_dump() | {"claims": claims}]

    if source and (is_corpus(source) or is_log(source)):
        if article or candidate or reference:
            raise InputError("Give a corpus, or --article and --candidate, but not both.")
        print_rows(read_rows(source, column), work, _show, as_json)
    else:
        refuse_columns(column)
        row = _from_files(source, article, candidate, reference or [])
        print_rows([row], work, _show, as_json, lone=True)


def quoted_claims(claims: Iterable[Claim], article: str, summary: str) -> list[Record]:
    """Each with the words of its sentence and its passages, as the output lacks the article."""
    return [
        claim.model_dump(mode="json")
        | {"text": summary[claim.start : claim.end]}
        | {"evidence": [article[start:end] for start, end in claim.passages]}
        for claim in claims
    ]


def show_claims(claims: Iterable[Record], indent: str = "") -> None:
    """Print the unsupported ones, each above what the article says."""
    for claim in claims:
        if not claim["supported"] and "text" in claim:
            say(f"{indent}not supported ({claim['score']:.1f}): {' '.join(claim['text'].split())}")
            for passage in claim["evidence"] or ["(no passage is like it)"]:
                say(f"{indent}  the article: {' '.join(passage.split())}")


def _from_files(
    source: Path | None, article: Path | None, candidate: Path | None, references: list[Path]
) -> Row:
    if source and article:
        raise InputError("The article is given twice: as INPUT and as --article.")
    article = article or source
    if article is None or candidate is None:
        raise InputError("Give a corpus with a candidate column, or --article and --candidate.")
    if [article, candidate, *references].count(Path("-")) > 1:
        raise InputError("Only one of the files can be standard input.")
    text, summary = read_article(article, warn), read_article(candidate, warn)
    wanted = {path: read_article(path, warn) for path in references}
    if empty := [path for path, each in wanted.items() if not each.strip()]:
        raise InputError(f"The reference, {empty[0]}, is empty.")
    first, *more = wanted.values() or [None]
    return Row(article_id(article), text, first, summary, more_references=tuple(filter(None, more)))


def _show(record: Record) -> None:
    rows = [("words", str(record["words"]), "")]
    for metric, value in record["scores"].items():
        shown = "undefined" if value is None else f"{value:.1f}"
        rows.append((metric, shown, "" if value is None else _grounds(metric, record)))
    say_table(rows)
    if record["coverage"]:
        heaviest = record["coverage"]["keywords"][:_SHOWN_KEYWORDS]
        for status in ("has", "nearly", "misses"):
            words = [
                f"{k['text']} ({k['match']})" if status == "nearly" else k["text"]
                for k in heaviest
                if k["status"] == status
            ]
            if words:
                say(f"{status}: {', '.join(words)}")
    show_claims(record["claims"])
    say(record["signature"])
    for note in record["notes"]:
        warn(note)


def _grounds(metric: str, record: Record) -> str:
    if parts := record["details"].get(metric):
        return f"precision {parts['precision']:.1f}, recall {parts['recall']:.1f}"
    if sides := record["keyphrases"].get(metric.removeprefix("keybertscore_")):
        return f"article: {', '.join(sides['text'])}; summary: {', '.join(sides['candidate'])}"
    if metric == "faithfulness":
        supported = [claim["supported"] for claim in record["claims"]]
        return f"sentences supported: {sum(supported)} of {len(supported)}"
    if metric == "coverage":
        parts = record["coverage"]
        return f"recall {parts['recall']:.1f}, less {parts['repetition']:.0%} for repetition"
    return ""
