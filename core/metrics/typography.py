"""One spelling for what typesetting spells in several ways, so that it moves no score."""

import unicodedata

import regex

_PLAIN = str.maketrans("‘’‚‛ʼ“”„‟‐‑‒–−", "'''''\"\"\"\"-----")
_INVISIBLE = regex.compile(r"\u00ad(?:\r?\n)?|\p{Cf}")
_NOT_RAISED = regex.compile(r"[^\p{No}ㄱ-ㆎ]+")  # NFKC would make 106 of 10⁶


def normalized(text: str) -> str:
    """The text without ligatures, soft hyphens, curly quotes, or wide and no-break forms."""
    text = _INVISIBLE.sub("", text).translate(_PLAIN)
    return str(_NOT_RAISED.sub(lambda part: unicodedata.normalize("NFKC", part[0]), text))
