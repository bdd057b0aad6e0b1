"""Blame: the stage at which each word of a reference was missed, or a wrong one came in.

Only content words count, each once, compared by stem (in Korean, without their particles).
"""

from collections.abc import Iterator
from typing import Literal

from pydantic import BaseModel

from core.editing.trace import Trace, TraceToken
from core.inspection.history import summary_spans
from core.model.selection.keywords import Selector
from core.model.selection.reference import Reference
from core.text.language import detect_language
from core.text.prose import Prose, ProseWord, read_prose

Stage = Literal[
    "not_in_article",
    "not_extracted",
    "deleted",
    "never_inserted",
    "wrongly_extracted",
    "wrongly_inserted",
]

STAGES: dict[Stage, str] = {
    "not_in_article": "Missed: the article doesn’t have the word.",
    "not_extracted": "Missed: no draft drew on any sentence that has it.",
    "deleted": "Missed: a draft had it, and the editor deleted it.",
    "never_inserted": "Missed: a draft drew on its sentence, but the editor left it out.",
    "wrongly_extracted": "Not in the reference: it stood in the first draft, and was kept.",
    "wrongly_inserted": "Not in the reference: the editor inserted it.",
}


class Blamed(BaseModel):
    """`start` and `end` index the text that `side` names."""

    text: str
    stage: Stage
    side: Literal["reference", "summary"]
    start: int
    end: int


class OracleRun(BaseModel):
    """What the same editor makes of keywords that were chosen with the reference in hand."""

    keywords: list[str]
    summary: str
    scores: dict[str, float | None]


class Blame(BaseModel):
    counts: dict[Stage, int]
    matched: int  # the reference's words that the summary has
    words: list[Blamed] = []
    oracle: OracleRun | None = None


def assign_blame(trace: Trace, reference: str) -> Blame:
    """Puts each missed or wrong word down to a stage. The trace must have steps."""
    language = detect_language(trace.text)
    article, summary, wanted = (
        read_prose(text, language) for text in (trace.text, trace.summary, reference)
    )
    needed = _distinct(wanted)
    missed = [word for word in needed if not summary.sentences_with(word)]
    words = [*_missed(trace, article, missed), *_wrong(trace, summary, wanted)]
    counts = {stage: sum(word.stage == stage for word in words) for stage in STAGES}
    return Blame(counts=counts, matched=len(needed) - len(missed), words=words)


def oracle_keywords(text: str, reference: str, selector: Selector) -> list[TraceToken]:
    """The content words that `selector` would choose with the reference in hand, in text order."""
    known = Reference(text, reference, detect_language(text))
    chosen = {position for _, position in selector.oracle(known) if position is not None}
    words = [known.article.word(p) for p in sorted(chosen) if known.article.content[p]]
    return [TraceToken(id=i, **word._asdict()) for i, word in enumerate(words)]


def _missed(trace: Trace, article: Prose, missed: list[ProseWord]) -> Iterator[Blamed]:
    at = {word.start: word for word in article.words}
    tokens = {
        (t.text, t.start) for step in trace.steps for t in step.tokens if t.text and not t.tail
    }
    copied = [at[start] for _, start in tokens if start in at]
    free = [read_prose(text, article.language).words for text, start in tokens if start is None]
    drafted = {part for words in [copied, *free] for w in words for part in [w.key, *w.parts]}
    drawn_on = {word.sentence for word in copied}
    for word in missed:
        sentences = article.sentences_with(word)
        stage: Stage
        if word.key in drafted or drafted.issuperset(word.parts):
            stage = "deleted"
        elif not sentences:
            stage = "not_in_article"
        elif sentences & drawn_on:
            stage = "never_inserted"
        else:
            stage = "not_extracted"
        yield Blamed(**vars(word), stage=stage, side="reference")


def _wrong(trace: Trace, summary: Prose, wanted: Prose) -> Iterator[Blamed]:
    spans = summary_spans(trace)
    started = {spans[token.id][0] for token in trace.steps[0].tokens if token.id in spans}
    kept = {word.key for word in summary.words if word.start in started}
    for word in _distinct(summary):
        if not wanted.sentences_with(word):
            stage: Stage = "wrongly_extracted" if word.key in kept else "wrongly_inserted"
            yield Blamed(**vars(word), stage=stage, side="summary")


def _distinct(prose: Prose) -> list[ProseWord]:
    firsts = {word.key: word for word in reversed(prose.words) if word.content}
    return sorted(firsts.values(), key=lambda word: word.start)
