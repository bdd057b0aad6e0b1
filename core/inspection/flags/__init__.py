"""Flags: heuristics that point at likely errors in a summary. They load no model themselves."""

from collections.abc import Iterator, Sequence

from core.editing.trace import Trace
from core.inspection.flags.boilerplate import boilerplate
from core.inspection.flags.claims import unsupported_claims
from core.inspection.flags.cuts import shortenings
from core.inspection.flags.editing import lost_keywords, not_converged
from core.inspection.flags.fragments import fragments
from core.inspection.flags.grammar import broken_clauses, lost_subjects
from core.inspection.flags.introductions import missing_introductions
from core.inspection.flags.kinds import MEANINGS, Flag
from core.inspection.flags.korean import korean_cuts
from core.inspection.flags.names import unsupported_names
from core.inspection.flags.negation import negations
from core.inspection.flags.numbers import unsupported_numbers
from core.inspection.flags.qualifiers import lost_qualifications
from core.inspection.flags.repetition import repetitions
from core.metrics.faithfulness import Claim
from core.text.alignment import Alignment, align
from core.text.words import count_words

_CHECKS = (
    repetitions,
    unsupported_numbers,
    unsupported_names,
    negations,
    fragments,
    missing_introductions,
    boilerplate,
)
_ENGLISH_CUTS = (broken_clauses, lost_subjects, lost_qualifications)


def find_flags(
    text: str, summary: str, trace: Trace | None = None, claims: Sequence[Claim] = ()
) -> list[Flag]:
    """The flags on a summary of `text`, in the summary's order.

    A trace adds two kinds, and the summary's `claims`, from its faithfulness, one.
    """
    found = align(text, summary)
    flags = [flag for check in _CHECKS for flag in check(found)]
    flags += [*_cuts(found), *unsupported_claims(found, claims)]
    if not count_words(summary):
        flags.append(Flag(kind="empty", start=0, end=len(summary), message=MEANINGS["empty"]))
    if trace is not None:
        flags += [*lost_keywords(trace, found.article, found.summary), *not_converged(trace)]
    distinct = {(flag.start, flag.end, flag.kind): flag for flag in flags}
    return [distinct[key] for key in sorted(distinct)]


def _cuts(found: Alignment) -> Iterator[Flag]:
    if found.article.language == "ko":
        return korean_cuts(found)
    return (flag for cut in shortenings(found) for check in _ENGLISH_CUTS for flag in check(cut))
