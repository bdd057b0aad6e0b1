"""What a flag is, and the kinds that there are."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel, Field

from core.text.prose import Prose

Kind = Literal[
    "ungrammatical",
    "changed_meaning",
    "unsupported_claim",
    "unsupported_number",
    "unsupported_name",
    "negation",
    "repetition",
    "missing_introduction",
    "furniture",
    "empty",
    "lost_keyword",
    "not_converged",
]
StoredKind = Literal["fragment", "splice", "lost_qualifier", "lost_subject"]  # only in saved runs
EditKind = Literal["deletion", "move", "insertion", "omission"]

MEANINGS: dict[Kind, str] = {
    "ungrammatical": "A sentence is garbled or incomplete.",
    "changed_meaning": "A sentence reads well, but says something other than its source.",
    "unsupported_claim": "The passages that a sentence draws on don’t support it.",
    "unsupported_number": "A number that the article doesn’t give, or doesn’t give there.",
    "unsupported_name": "A name that the article doesn’t give, or doesn’t give there.",
    "negation": "A negation was added or lost, against the source sentence.",
    "repetition": "A word or phrase is said twice, in one form or two.",
    "missing_introduction": "A name, a pronoun or a “the …” was never introduced.",
    "furniture": "A dateline, byline, caption or notice was taken for prose.",
    "empty": "The summary has no words, and scores 0.",
    "lost_keyword": "The editor deleted the best keyword, or a typed one, for good.",
    "not_converged": "The editor was still changing the draft when it stopped.",
}
EDITS: dict[EditKind, str] = {
    "deletion": "deleted",
    "move": "moved",
    "insertion": "wrote",
    "omission": "left out",  # words of the source sentence that no draft had
}


class FaultyEdit(BaseModel):
    """The edit whose undoing does most to mend a flagged sentence."""

    kind: EditKind
    words: str
    step: int = Field(ge=0)  # the trace's step that made it
    undone: str  # the sentence without it
    mends: bool  # whether the critic passes that


class Flag(BaseModel):
    """`start` and `end` index the code points of the summary."""

    kind: Literal[Kind, StoredKind]
    start: int
    end: int
    message: str
    edit: FaultyEdit | None = Field(default=None, exclude_if=lambda edit: edit is None)


def flag_words(summary: Prose, kind: Kind, first: int, last: int, message: str) -> Flag:
    start, end = summary.words[first].start, summary.words[last].end
    return Flag(kind=kind, start=start, end=end, message=message)


def flag_counts(flags: Sequence[Flag]) -> dict[str, int]:
    """Of each kind of flag, those of a saved run included, and of faults by each kind of edit."""
    counts = Counter[str](dict.fromkeys([*MEANINGS, *(f"faulty_{kind}" for kind in EDITS)], 0))
    counts.update(flag.kind for flag in flags)
    counts.update(f"faulty_{flag.edit.kind}" for flag in flags if flag.edit)
    return dict(counts)
