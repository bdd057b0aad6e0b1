"""Other systems' drafts: their placeholders, and subword pieces such as `##x`, `x@@` and `▁x`."""

import re

_PLACEHOLDER = re.compile(r"<unk>|\[UNK\]|<mask>|\[MASK\]")
_UNWRITTEN = re.compile(r"</?s>|<pad>")


def split_pieces(draft: str, finished: bool = False) -> list[str | None]:
    """The pieces, with None for a placeholder. In a `finished` draft, `<unk>` is a rare word."""
    pieces = _PLACEHOLDER.sub(r" \g<0> ", _UNWRITTEN.sub(" ", draft)).split()
    return [piece if finished or not _PLACEHOLDER.fullmatch(piece) else None for piece in pieces]


def join_pieces(text: str) -> str:
    text = " ".join(_UNWRITTEN.sub(" ", text).split())
    if "▁" in text:
        return " ".join(text.replace(" ", "").replace("▁", " ").split())
    # Without a letter after it, `##` is a number that Gigaword has masked.
    return re.sub(r"@@( |$)" if "@@" in text else r"(^| )##(?=\w)", "", text)
