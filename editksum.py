"""The public Python calls. The packages `app` and `core` are private."""

import sys
from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path

from app.calls import check_string, compare_data, inspect_data, model_name, strings
from app.cli import main as _main  # the `editksum` command
from app.player.web import frame
from core.editing.loop import MAX_ROUNDS
from core.editing.trace import Trace
from core.errors import InputError, ModelUnavailable
from core.evaluation.compared import Compared
from core.evaluation.comparison import split_names
from core.inspection.runs import Run, read_run
from core.io.data import Data
from core.io.trace_file import read_trace
from core.metrics.scorer import Scored, scorer_for
from core.metrics.settings import DEFAULTS, MetricSettings, choose_metrics
from core.summarizers import catalogue
from core.summarizers.base import Settings, Start, check_text

__all__ = [
    "Compared",
    "InputError",
    "ModelUnavailable",
    "Run",
    "Scored",
    "Trace",
    "compare",
    "inspect",
    "load_run",
    "load_trace",
    "score",
    "summarize",
]


def summarize(
    text: str,
    model: str | PathLike[str] | None = None,
    *,
    words: int | None = None,
    top_n: int | None = None,
    threshold: float | None = None,
    start: Start = "keywords",
    keywords: str | None = None,
    pin: str | None = None,
    ban: str | None = None,
    max_rounds: int = MAX_ROUNDS,
    seed: int = 0,
    check: bool = True,
) -> Trace:
    """Summarise an article. The trace holds the summary and every edit on the way to it.

    Args:
        text: The article.
        model: A model's name, a folder or a hub id. By default, one for the text's language.
        words: The length to aim at.
        top_n: Start from this many keywords.
        threshold: Start from the keywords that score at least this, from 0 to 1.
        start: The starting draft: "keywords" (in the article's order), "ranked", "shuffled",
            "random", "empty" or "source".
        keywords: A starting draft of your own, as words with spaces between them.
        pin: Words of the article that the summary must have. Each brings in its sentence.
        ban: Words that the summary may not have.
        max_rounds: Stop after this many rounds of editing.
        seed: Seeds the "shuffled" and "random" starts.
        check: Whether an article model's faulty drafts are refused or finished by a rule. False
            gives the raw model, with all its errors. Other models have no check.

    Raises:
        InputError: The text, the model's name or a setting can't be used.
        ModelUnavailable: The model is missing or can't be downloaded.
    """
    settings = Settings.checked(
        words=words,
        top_n=top_n,
        threshold=threshold,
        start=start,
        keywords=keywords,
        pin=pin,
        ban=ban,
        max_rounds=max_rounds,
        seed=seed,
        check=check,
    )
    check_text(check_string(text, "article"))
    name = catalogue.default_model(text) if model is None else model_name(model)
    return catalogue.load(name).summarize(text, settings)


def score(
    article: str,
    candidate: str,
    reference: str | Iterable[str] | None = None,
    *,
    metrics: str | Iterable[str] | None = None,
    phrases: int = DEFAULTS.phrases,
    ngrams: tuple[int, int] | None = None,
    diversity: float = DEFAULTS.diversity,
    embedder: str | None = None,
) -> Scored:
    """Score a summary, from 0 to 100. Many calls on one article embed it once.

    Args:
        article: The text that was summarised.
        candidate: The summary to judge.
        reference: A summary to hold it against, or a list of them, for ROUGE, BLEU and BERTScore.
        metrics: Names such as "coverage" or "rouge1". By default, all that can be had.
        phrases: KeyBERTScore's number of keyphrases a side.
        ngrams: Their shortest and longest length. By default (2, 3) in Korean, else (1, 3).
        diversity: How unlike each other MMR's phrases are, from 0 to 1.
        embedder: A sentence-transformers folder or hub id. By default, one for the language.

    Raises:
        InputError: A text or a setting can't be used.
        ModelUnavailable: The embedder is missing or can't be downloaded.
    """
    settings = MetricSettings.checked(
        ngrams, phrases=phrases, diversity=diversity, embedder=embedder
    )
    chosen = None if metrics is None else choose_metrics(",".join(strings(metrics, "metric")))
    references = [] if reference is None else strings(reference, "reference")
    scorer = scorer_for(check_string(article, "article"), settings)
    return scorer.score(check_string(candidate, "candidate"), references, chosen)


def inspect(
    data: Data,
    model: str | PathLike[str] | None = None,
    *,
    columns: Mapping[str, str] | None = None,
    split: str | None = None,
    words: int | None = None,
    start: Start = "keywords",
    check: bool = True,
) -> Run:
    """Flag and score a corpus's summaries: each row's `candidate`, or else the model's.

    A bad row costs only itself: it is in the run's `problems`, and a warning says so.

    Args:
        data: A file's path, a list of dicts, a DataFrame, or a hub data set or its id. A row
            has `text`, and optionally `id`, `summary` or `references`, and `candidate`.
            Its other columns come back under their own names.
        model: As for `summarize`, like `words`, `start` and `check`.
        columns: The column that holds a field, as in `{"text": "story"}`; "" for none.
        split: Of a hub id, as in "validation[:100]". By default, "test".

    Raises:
        InputError: The data as a whole, the model's name or a setting can't be used.
        ModelUnavailable: The model or the embedder is missing or can't be downloaded.
    """
    settings = Settings.checked(words=words, start=start, check=check)
    name = None if model is None else model_name(model)
    return inspect_data(data, columns, split, name, settings)


def compare(
    data: Data,
    models: str | Iterable[str | PathLike[str]] | None = None,
    *,
    columns: Mapping[str, str] | None = None,
    split: str | None = None,
    words: int | None = None,
    own_lengths: bool = False,
    phrases: int = DEFAULTS.phrases,
    ngrams: tuple[int, int] | None = None,
    diversity: float = DEFAULTS.diversity,
    embedder: str | None = None,
) -> Compared:
    """Summarise a corpus with several models at one length, and score each summary.

    Args:
        data: As for `inspect`, like `columns` and `split`.
        models: Names, folders or hub ids; "reference" and "candidate" are a row's own
            summaries. By default, the language's models, and those two where given.
        words: The one length that every model aims at.
        own_lengths: Let each model write at the length it learnt.
        phrases: As for `score`, like `ngrams`, `diversity` and `embedder`.

    Raises:
        InputError: The data as a whole, a model's name or a setting can't be used.
        ModelUnavailable: The embedder can't be had. A missing model only says so in its rows.
    """
    settings = MetricSettings.checked(
        ngrams, phrases=phrases, diversity=diversity, embedder=embedder
    )
    if models is None or isinstance(models, str):
        names = None if models is None else split_names(models)
    else:
        names = [model_name(m) for m in (models if isinstance(models, Iterable) else [models])]
    return compare_data(data, columns, split, names, words, own_lengths, settings)


def load_run(path: str | PathLike[str]) -> Run:
    """Read a run saved by `Run.save`, `editksum inspect --save` or the Inspect tab.

    Raises:
        InputError: The file is missing or broken, or from a later format.
    """
    return read_run(Path(path))


def load_trace(path: str | PathLike[str]) -> Trace:
    """Read a trace saved by `editksum summarize --json` or `Trace.model_dump_json()`.

    Raises:
        InputError: The file is missing or broken, or from a later format.
    """
    return read_trace(Path(path))


# A notebook shows a trace as the player. It is set here because `core` knows no front end.
Trace._repr_html_ = frame  # type: ignore[attr-defined]

if __name__ == "__main__":
    sys.exit(_main())
