"""The API routes `/summarize`, `/score` and `/compare`. The page has no other event."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import gradio as gr

from app.server import models as offered
from app.server import queues
from core.errors import InputError, ModelUnavailable
from core.evaluation.comparison import DEFAULT_MODELS, Comparison, split_names
from core.metrics.scorer import check_summary, scorer_for
from core.summarizers.base import Settings


def summarize(article: str) -> dict[str, Any]:
    """Summarise an article with the model for its language, and return the trace."""
    with _explained():
        _check_strings(article=article)
        model = offered.load(offered.choose(article))  # outside the queue, to hold nobody up
        trace = queues.ARTICLES.for_text(article).run(model.summarize, article, Settings())
        return trace.model_dump(mode="json")


def score(article: str, candidate: str, reference: str | list[str] = "") -> dict[str, Any]:
    """Score a summary against its article, and against a reference or a list of them, if given."""
    with _explained():
        _check_strings(article=article, candidate=candidate)
        check_summary(candidate, "summary")
        references = _references(reference)
        scored = queues.SCORES.for_text(article).run(
            scorer_for(article).score, candidate, references
        )
        return scored.model_dump(mode="json")


def compare(
    article: str, models: str = "", reference: str | list[str] = ""
) -> list[dict[str, Any]]:
    """Summarise an article with several models at one length, and score each summary.

    `models` is a comma-separated list of names, by default those for the article's language.
    """
    with _explained():
        _check_strings(article=article, models=models or "")
        names = split_names(models) if models else []
        offered.check_listed(names)
        comparison = Comparison(article, _references(reference))
        usual = [name for name in DEFAULT_MODELS[comparison.language] if name in offered.listed()]
        rows = comparison.names(names or usual)
        if not rows:
            raise InputError(f"Name some of this server's models: {', '.join(offered.listed())}.")
        return [
            queues.SCORES.for_text(article).run(comparison.entry, name).record() for name in rows
        ]


def add_routes() -> None:
    for route in (summarize, score, compare):
        gr.api(route, api_name=route.__name__, concurrency_limit=None)  # our queues set that


def _references(given: str | list[str]) -> list[str]:
    references = given if isinstance(given, list) else [given or ""]
    for each in references:
        _check_strings(reference=each)
        check_summary(each, "reference")
    return list(filter(None, map(str.strip, references)))


def _check_strings(**given: object) -> None:
    for name, value in given.items():
        if not isinstance(value, str):
            raise InputError(f"The parameter {name} must be a string.")


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except (InputError, ModelUnavailable) as error:
        raise gr.Error(str(error), print_exception=False) from None
