"""A draft, and the four edits that can be made to one."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

# Unicode's word joiner. It opens a token that is attached to the one before, such as a particle.
TAIL = "\u2060"


@dataclass(frozen=True, slots=True)
class Token:
    """A word of a draft. It keeps its `id` for life; a placeholder has no `text` yet."""

    id: int
    text: str | None
    source: int | None = None  # which word of the article it is a copy of


Draft = tuple[Token, ...]
Content = tuple[str, int | None]  # a token's text and source


def start_draft(contents: Iterable[Content]) -> Draft:
    return tuple(Token(i, text, source) for i, (text, source) in enumerate(contents))


def delete(draft: Draft, kept: Iterable[int]) -> Draft:
    """Keep only the tokens at the indices `kept`, in the order they had."""
    return tuple(draft[i] for i in sorted(set(kept)))


def reposition(draft: Draft, order: Sequence[int], ids: Iterator[int]) -> Draft:
    """The tokens at the indices `order`. One named again is copied, under a new id."""
    if not all(0 <= i < len(draft) for i in order):
        raise ValueError(f"{list(order)} is no order of a draft of {len(draft)} tokens")
    first = {i: at for at, i in reversed(list(enumerate(order)))}
    return tuple(
        draft[i] if first[i] == at else replace(draft[i], id=next(ids))
        for at, i in enumerate(order)
    )


def add_placeholders(draft: Draft, counts: Sequence[int], ids: Iterator[int]) -> Draft:
    """Open `counts[i]` placeholders before token `i`; the last count is for the end."""
    if len(counts) != len(draft) + 1:
        raise ValueError(f"a draft of {len(draft)} tokens has {len(draft) + 1} slots")
    opened: list[Token] = []
    for i, count in enumerate(counts):
        opened += [Token(next(ids), None) for _ in range(count)]
        opened += draft[i : i + 1]
    return tuple(opened)


def fill(draft: Draft, contents: Mapping[int, Content]) -> Draft:
    """Give every placeholder the content listed under its index."""
    if set(contents) != {i for i, token in enumerate(draft) if token.text is None}:
        raise ValueError("a fill names every placeholder, and nothing else")
    return tuple(
        replace(token, text=contents[i][0], source=contents[i][1]) if i in contents else token
        for i, token in enumerate(draft)
    )


def contents_of(draft: Draft) -> tuple[Content, ...]:
    """What a filled draft says, whatever its tokens' ids."""
    return tuple((token.text or "", token.source) for token in draft)
