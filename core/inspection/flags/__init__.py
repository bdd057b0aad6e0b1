"""Flags: likely errors in a summary, by exact rules and by what the models make of it."""

from collections.abc import Iterator, Sequence

from core.editing.trace import Trace
from core.errors import ModelUnavailable
from core.inspection.flags.boilerplate import boilerplate
from core.inspection.flags.critic import Verdict, criticised, verdicts
from core.inspection.flags.cut_off import cut_off
from core.inspection.flags.editing import lost_keywords, not_converged
from core.inspection.flags.introductions import missing_introductions
from core.inspection.flags.kinds import MEANINGS, Flag, flag_words
from core.inspection.flags.names import unsupported_names
from core.inspection.flags.negation import negations
from core.inspection.flags.numbers import unsupported_numbers
from core.inspection.flags.repetition import repetitions
from core.metrics.faithfulness import Claim
from core.text.alignment import Alignment, align
from core.text.words import count_words

_RULES = (
    repetitions,
    unsupported_numbers,
    unsupported_names,
    negations,
    missing_introductions,
    boilerplate,
    cut_off,
)


def find_flags(
    text: str, summary: str, trace: Trace | None = None, claims: Sequence[Claim] = ()
) -> tuple[list[Flag], list[str]]:
    """The flags on a summary of `text`, in its order, and notes on what couldn't be checked.

    The models' flags need the `claims` of its faithfulness. Without them no model is loaded.
    """
    found, notes = align(text, summary), []
    flags = [flag for rule in _RULES for flag in rule(found)]
    judged: list[Verdict] = []
    try:
        judged = list(verdicts(found, claims))
        flags += criticised(found, judged, trace)
    except ModelUnavailable as error:
        notes.append(f"Grammar and meaning were not checked. {error}")
    flags += _unsupported_claims(found, claims, [each.sentence for each in judged if each.sound])
    if not count_words(summary):
        flags.append(Flag(kind="empty", start=0, end=len(summary), message=MEANINGS["empty"]))
    if trace is not None:
        flags += [*lost_keywords(trace, found.article, found.summary), *not_converged(trace)]
    distinct = {(flag.start, flag.end, flag.kind): flag for flag in flags}
    return [distinct[key] for key in sorted(distinct)], notes


def _unsupported_claims(
    found: Alignment, claims: Sequence[Claim], sound: Sequence[range]
) -> Iterator[Flag]:
    """The entailment model doubts many true rewordings, so the critic can overrule it."""
    for sentence, claim in zip(found.summary.sentences, claims, strict=False):
        if not claim.supported and sentence not in sound:
            message = "Nothing in the article supports this sentence."
            if sources := found.sources(sentence):
                nearest = found.article.quote(sources[0].start, sources[0][-1], most=25)
                message = f"The article doesn’t support this sentence. Its nearest is {nearest}."
            yield flag_words(found.summary, "unsupported_claim", sentence[0], sentence[-1], message)
