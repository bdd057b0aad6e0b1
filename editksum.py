"""The public Python calls. The packages `app` and `core` are private.

A call raises `InputError` if a text, a file, a model's name or a setting can't be used, and
`ModelUnavailable` if a model that it needs is missing or can't be downloaded.
"""

import sys
from collections.abc import Iterable, Mapping
from functools import partial
from os import PathLike
from pathlib import Path

from app.calls import check_string, model_name, results_of, strings, warn
from app.cli import main as _main  # the `editksum` command
from app.corpus import prepare_inspection
from app.player.web import frame
from core.editing.loop import MAX_ROUNDS
from core.editing.oracle import oracle_trace
from core.editing.trace import Trace
from core.errors import InputError, ModelUnavailable
from core.evaluation.compared import Compared, row_comparer
from core.evaluation.comparison import check_models, split_names
from core.inspection.inspection import inspect_row, summarize_row
from core.inspection.runs import Run, read_run
from core.io.data import Data, advice, read_data
from core.io.files import writable
from core.io.rows import Row
from core.io.trace_file import read_trace
from core.metrics.scorer import Scored, scorer_for
from core.metrics.settings import DEFAULTS, MetricSettings, choose_metrics
from core.summarizers.base import Settings, Start
from core.summarizers.policies import edit_with

__all__ = [
    "Compared",
    "InputError",
    "ModelUnavailable",
    "Run",
    "Scored",
    "Trace",
    "compare",
    "edit",
    "inspect",
    "load_run",
    "load_trace",
    "oracle",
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
    """
    settings = Settings.among(locals())
    name = None if model is None else model_name(model)
    return summarize_row(Row(1, check_string(text, "article")), name, settings)[1]


def oracle(draft: str, target: str) -> Trace:
    """The cheapest edit between two strings of words. A deletion, move or insertion costs 1."""
    return oracle_trace(*(check_string(each, "words").split() for each in (draft, target)))


def edit(draft: str, policy: object, *, text: str = "", max_rounds: int = MAX_ROUNDS) -> Trace:
    """Edit a string of words under a policy of your own, in the loop that the models use.

    Args:
        draft: The first draft.
        policy: An object with three methods, which each round calls in this order. Each gets
            the draft as a list of strings, with None for a placeholder.
            `reposition` returns the indices of the words to keep, in their new order.
            `placeholders` returns how many to open in each of the `len(draft) + 1` slots.
            `fill` returns a word for each placeholder, in order.
        text: An article for the player to show beside the draft.
        max_rounds: Stop after this many rounds.
    """
    rounds = Settings.checked(max_rounds=max_rounds).max_rounds
    return edit_with(check_string(draft, "draft"), policy, check_string(text, "text"), rounds)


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
    """
    settings = MetricSettings.among(locals())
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
            has `text`, and optionally `id`, `summary` or `references`, `candidate` and `drafts`.
            Its other columns come back under their own names. The file may be a fairseq log.
        model: As for `summarize`, like `words`, `start` and `check`.
        columns: The column that holds a field, as in `{"text": "story"}`; "" for none.
        split: Of a hub id, as in "validation[:100]". By default, "test".
    """
    settings, notes = Settings.among(locals()), list[str]()
    name = None if model is None else model_name(model)
    corpus = read_data(data, columns, split, notes.append)
    warn(notes + prepare_inspection(corpus, name, advice))
    work = partial(inspect_row, model=name, settings=settings, full=True)
    rows, problems, notes = results_of(corpus, work)
    run = Run(name=writable(corpus.name), rows=rows, problems=problems)
    warn(notes + run.notes[:3])
    return run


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

    A summariser that is missing says so in its rows, and raises nothing.

    Args:
        data: As for `inspect`, like `columns` and `split`.
        models: Names, folders or hub ids; "reference" and "candidate" are a row's own
            summaries. By default, the language's models, and those two where given.
        words: The one length that every model aims at.
        own_lengths: Let each model write at the length it learnt.
        phrases: As for `score`, like `ngrams`, `diversity` and `embedder`.
    """
    settings = MetricSettings.among(locals())
    if isinstance(models, Iterable) and not isinstance(models, str):
        names = split_names(map(model_name, models))
    else:
        names = [] if models is None else split_names(model_name(models))
    work, notes = row_comparer(names, words, own_lengths, settings), list[str]()
    corpus = read_data(data, columns, split, notes.append)
    warn(notes)
    check_models(names)
    lines, problems, notes = results_of(corpus, work)
    compared = Compared(rows=[line for each in lines for line in each], problems=problems)
    notes += [f"{model} is unavailable. {why}" for model, why in compared.unavailable.items()]
    warn(notes + [": ".join(note) for note in compared.notes[:3]])
    return compared


def load_run(path: str | PathLike[str]) -> Run:
    """Read a run saved by `Run.save`, `editksum inspect --save` or the Inspect tab."""
    return read_run(Path(path))


def load_trace(path: str | PathLike[str]) -> Trace:
    """Read a trace saved by `editksum summarize --json` or `Trace.model_dump_json()`."""
    return read_trace(Path(path))


# A notebook shows a trace as the player. It is set here because `core` knows no front end.
Trace._repr_html_ = frame  # type: ignore[attr-defined]

if __name__ == "__main__":
    sys.exit(_main())
