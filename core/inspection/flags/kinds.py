"""What a flag is, and the kinds that there are."""

from typing import Literal

from pydantic import BaseModel

from core.text.prose import Prose

Kind = Literal[
    "repetition",
    "unsupported_number",
    "unsupported_name",
    "negation",
    "fragment",
    "splice",
    "lost_keyword",
    "not_converged",
    "unsupported_claim",
    "lost_qualifier",
    "lost_subject",
    "missing_introduction",
    "furniture",
    "empty",
]

MEANINGS: dict[Kind, str] = {
    "repetition": "A word or phrase is said twice, in one form or two.",
    "unsupported_number": "A number that the article doesn’t give, or doesn’t give there.",
    "unsupported_name": "A name that the article doesn’t give, or doesn’t give there.",
    "negation": "A negation was added or lost, against the source sentence.",
    "fragment": "The text breaks off, or lacks a word that its grammar needs.",
    "splice": "An unsupported sentence is joined from distant parts of the article.",
    "lost_keyword": "The editor deleted the best keyword, or a typed one, for good.",
    "not_converged": "The editor was still changing the draft when it stopped.",
    "unsupported_claim": "The passages that a sentence draws on don’t support it.",
    "lost_qualifier": "A claim has lost who made it, its condition or its doubt.",
    "lost_subject": "A sentence has lost its subject.",
    "missing_introduction": "A name, a pronoun or a “the …” was never introduced.",
    "furniture": "A dateline, byline, caption or notice was taken for prose.",
    "empty": "The summary has no words, and scores 0.",
}
# Those that say that a summary may be false, and not that it reads badly.
ABOUT_TRUTH: tuple[Kind, ...] = (
    "unsupported_claim",
    "unsupported_number",
    "unsupported_name",
    "negation",
    "splice",
    "lost_qualifier",
)


class Flag(BaseModel):
    """`start` and `end` index the code points of the summary."""

    kind: Kind
    start: int
    end: int
    message: str


def flag_words(summary: Prose, kind: Kind, first: int, last: int, message: str) -> Flag:
    start, end = summary.words[first].start, summary.words[last].end
    return Flag(kind=kind, start=start, end=end, message=message)
