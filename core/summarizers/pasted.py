"""What every summariser does with a text before its model reads it, and says about it after."""

from collections.abc import Iterable
from typing import NamedTuple

from core.editing.trace import SetAside
from core.text.body import Body, read_body
from core.text.boilerplate import Boilerplate, find_boilerplate
from core.text.genre import Genre, detect_genre
from core.text.hyphens import join_broken_words
from core.text.markup import plain_text

_UNSUITED: dict[Genre | None, str] = {
    "chat": "This reads like a chat. The models learnt from articles, so the summary may be a few"
    " of its lines, without who said them.",
    "list": "This reads like a list. The models learnt from whole sentences, so the summary may be"
    " a few of its items.",
    "opinion": "This reads like a review or an opinion piece. The models learnt from news, so the"
    " summary may miss the verdict, or state the writer’s view as fact.",
}
_SUITED: dict[Genre | None, tuple[str, str]] = {
    "abstract": ("a paper’s abstract", "ko-paper"),
    "decision": ("a court’s decision", "ko-law"),
}


class Pasted(NamedTuple):
    text: str  # without markup: the trace's
    body: Body
    set_aside: list[SetAside]


def read_pasted(text: str) -> Pasted:
    text = join_broken_words(plain_text(text), lambda word: False)  # there is no vocabulary
    boilerplate = find_boilerplate(text)
    return Pasted(text, read_body(text, boilerplate), set_aside(boilerplate))


def set_aside(boilerplate: Iterable[Boilerplate]) -> list[SetAside]:
    return [SetAside(**piece._asdict()) for piece in boilerplate]


def genre_notes(text: str, model: str) -> list[str]:
    """A note that the text is not of the model's kind, or none if it is."""
    genre = detect_genre(text)
    if genre in _SUITED and not model.endswith(("-paper", "-law")):
        kind, suited = _SUITED[genre]
        return [f"This reads like {kind}. The model {suited} learnt from those."]
    return [_UNSUITED[genre]] if genre in _UNSUITED else []


def matching_model(text: str) -> str | None:
    """The model that learnt from texts of this kind, if that isn't the default."""
    return _SUITED.get(detect_genre(text), ("", None))[1]
