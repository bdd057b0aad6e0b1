"""The lessons' text and examples, from assets/learn/course.toml, and their recordings."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict

from core.errors import InputError
from core.paths import ASSETS
from core.text.words import split_words

FOLDER = ASSETS / "learn"
MAX_TOKENS = 80  # words and marks, in a field that is short enough to be drawn word by word

Given = dict[str, str]  # what stands in a lesson's fields, by their names


class Field(BaseModel):
    name: str
    label: str
    words: int = 60  # the most that it takes
    choices: dict[str, str] = {}  # value and label; none for free text


class Example(BaseModel):
    name: str
    title: str
    given: Given = {}
    shows: str = ""  # what to search the pool for, with what is `given`


class Case(Example):
    answer: dict[str, Any]
    finding: str = ""  # how it was picked, if by a search


class Recording(BaseModel):
    """A lesson's examples with their answers, so that it opens before a model has loaded."""

    fingerprint: str = ""
    cases: list[Case] = []


class Lesson(BaseModel):
    model_config = ConfigDict(extra="forbid")

    name: str
    short: str
    title: str
    prose: list[str]  # paragraphs of HTML
    task: str  # a question, which the lesson's script answers from the run that is shown
    models: list[str] = []  # to load when the lesson is opened
    fields: list[Field]
    examples: list[Example]
    pool: list[Given] = []  # where to search for examples; by default, the file's `sentences`
    tries: int = 4  # the fewest runs that such a search makes

    @property
    def recording(self) -> Path:
        return FOLDER / "recorded" / f"{self.name}.json"

    def recorded(self) -> Recording:
        path = self.recording
        return Recording.model_validate_json(path.read_bytes()) if path.exists() else Recording()


@cache
def lessons() -> dict[str, Lesson]:
    """In an example or a pool, `@name` stands for that entry of the file's `texts`."""
    course = tomllib.loads((FOLDER / "course.toml").read_text(encoding="utf-8"))
    texts = {f"@{name}": text for name, text in course["texts"].items()}
    found = [Lesson(**lesson) for lesson in course["lessons"]]
    for lesson in found:
        lesson.pool = lesson.pool or [{"text": text} for text in course["sentences"]]
        for given in (*lesson.pool, *(example.given for example in lesson.examples)):
            given |= {key: texts[value] for key, value in given.items() if value in texts}
    return {lesson.name: lesson for lesson in found}


def checked(lesson: Lesson, sent: object) -> Given:
    """The lesson's fields from what a browser sent. One that is left out is empty."""
    given = {}
    for field in lesson.fields:
        value = sent.get(field.name, "") if isinstance(sent, dict) else None
        if not isinstance(value, str):
            raise InputError(f"“{field.label}” must be text.")
        value = value.encode(errors="replace").decode().strip()  # no half of a surrogate pair
        if field.choices:
            value = value or next(iter(field.choices))
            if value not in field.choices:
                raise InputError(f"“{field.label}” must be one of {', '.join(field.choices)}.")
        elif len(value) > 20 * field.words or len(value.split()) > field.words:
            raise InputError(
                f"“{field.label}” is too long for this lesson, which takes {field.words} words "
                f"and {20 * field.words:,} characters."
            )
        elif field.words <= MAX_TOKENS < len(split_words(value)):
            raise InputError(f"This lesson draws at most {MAX_TOKENS} words and marks in a row.")
        given[field.name] = value
    return given
