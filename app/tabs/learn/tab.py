"""The Learn tab: short lessons, drawn in the browser by the scripts in assets/learn."""

from typing import Any

import gradio as gr

from app.server import models, queues
from app.tabs.learn.course import Case, Lesson, checked, lessons
from app.tabs.learn.experiments import EXPERIMENTS
from app.tabs.published import PUBLISHED
from app.tabs.widgets import scripted
from core.errors import InputError


def learn_tab() -> gr.HTML:
    """Builds the tab inside the open `gr.Blocks`."""
    course = [lesson.model_dump(exclude={"examples", "pool"}) for lesson in lessons().values()]
    about = {"course": course, "published": PUBLISHED}
    return scripted("learn", "learn/shell.js", [open_lesson, warm_up, try_lesson], about)


def open_lesson(name: str) -> list[Case]:
    """The lesson's recorded examples, which need no model."""
    return _lesson(name).recorded().cases


def warm_up(name: str) -> None:
    """Start loading a lesson's models, as someone begins to type."""
    models.load_in_background(*_lesson(name).models)


def try_lesson(asked: dict[str, Any]) -> dict[str, Any]:
    """Run a lesson on a visitor's own texts."""
    lesson = _lesson(asked.get("lesson"))
    given = checked(lesson, asked.get("given"))
    queue = queues.SCORES if lesson.name == "score" else queues.ARTICLES
    return {"given": given, "answer": queue.run(EXPERIMENTS[lesson.name], given)}


def _lesson(name: object) -> Lesson:
    if str(name) not in lessons():
        raise InputError("There is no such lesson.")
    return lessons()[str(name)]
