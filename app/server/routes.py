"""The API routes `/summarize`, `/score` and `/compare`. The page has no other event."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import gradio as gr

from app.calls import check_string, strings
from app.server import models as offered
from app.server import queues
from core.errors import InputError, ModelUnavailable
from core.evaluation.comparison import DEFAULT_MODELS, Comparison, split_names
from core.metrics.scorer import check_summary, scorer_for
from core.summarizers.base import Settings


def summarize(article: str) -> dict[str, Any]:
    """Summarise an article with the model for its language, and return the trace."""
    with _explained():
        name = offered.choose(check_string(article, "article"))
        model = offered.load(name)  # outside the queue, to hold nobody up
        trace = queues.ARTICLES.for_text(article).run(model.summarize, article, Settings())
        return trace.model_dump(mode="json")


def score(article: str, candidate: str, reference: str | list[str] = "") -> dict[str, Any]:
    """Score a summary against its article, and against a reference or a list of them, if given."""
    with _explained():
        check_summary(check_string(candidate, "candidate"), "summary")
        scorer, references = scorer_for(check_string(article, "article")), _references(reference)
        scored = queues.SCORES.for_text(article).run(scorer.score, candidate, references)
        return scored.model_dump(mode="json")


def compare(
    article: str, models: str = "", reference: str | list[str] = ""
) -> list[dict[str, Any]]:
    """Summarise an article with several models at one length, and score each summary.

    `models` is a comma-separated list of names, by default those for the article's language.
    """
    with _explained():
        names = split_names(check_string(models, "model")) if models else []
        offered.check_listed(names)
        comparison = Comparison(check_string(article, "article"), _references(reference))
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
    references = strings(given or "", "reference")
    for each in references:
        check_summary(each, "reference")
    return list(filter(None, map(str.strip, references)))


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except (InputError, ModelUnavailable) as error:
        raise gr.Error(str(error), print_exception=False) from None
