"""The Gradio components, event settings and HTML that several tabs use.

HTML is built with htpy, which escapes every string, so a visitor's text stays text.
"""

import base64
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from typing import Any

import gradio as gr
import htpy as h
from pydantic import ValidationError
from pydantic_core import to_json

from app.assets import exports_of, module_scripts
from app.server.lanes import QUEUE
from core.errors import InputError, ModelUnavailable, first_problem

Values = dict[Any, Any]  # by component: what the browser sent, or what to change there
Call = Callable[[Any], Any]

CHART_CARD = "ui-card ui-chart cmp-chart"  # the classes of a `gr.Column` that holds a plot
QUIETLY: dict[str, Any] = {"api_visibility": "private", "show_progress": "hidden"}
LIVE: dict[str, Any] = QUIETLY | QUEUE | {"trigger_mode": "always_last"}  # reruns as a form changes


def html(value: str, elem_id: str | None = None) -> gr.HTML:
    return gr.HTML(value, elem_id=elem_id, js_on_load=None, apply_default_css=False)


def panel(*nodes: h.Node) -> str:
    """The nodes as HTML that parts.css and compare.css style."""
    return str(h.div(".ui-tab.cmp")[nodes])


def scripted(
    elem_id: str, module: str, calls: Sequence[Call], about: object = None, value: str = ""
) -> gr.HTML:
    """A part that a module of assets/ draws, in its `start(part, about)`.

    The module may `ask` for each of `calls` by name.
    """
    part = "{ root: element.firstElementChild, server, props, trigger }"
    return gr.HTML(
        value,
        html_template="<div></div>",
        js_on_load=f"{exports_of(module)}.start({part}, {to_json(about).decode()});",
        head=str(h.fragment[module_scripts(module)]),
        server_functions=[answering(call) for call in calls],
        apply_default_css=False,
        elem_id=elem_id,
    )


def answering(call: Call) -> Call:
    """The server's side of `ask` (shared/transfer.js): the call's `value` or `error`, as JSON."""

    @wraps(call)
    def answer(asked: Any) -> str:
        try:
            result = {"value": call(asked)}
        except ValidationError as error:
            result = {"error": f"Bad input: {first_problem(error)}."}
        except (InputError, ModelUnavailable) as error:
            result = {"error": str(error), "fatal": isinstance(error, ModelUnavailable)}
        return to_json(result).decode()

    return answer


@contextmanager
def sent_file(name: str, data: str) -> Iterator[Path]:
    """A file that a script sent in base64. It is deleted when the block ends."""
    with tempfile.TemporaryDirectory() as folder:
        try:
            path = Path(folder) / Path(name).name
            path.write_bytes(base64.b64decode(data))
        except (OSError, ValueError):
            raise InputError("The file didn't arrive whole, or has no usable name.") from None
        yield path


def message(text: str, role: str = "alert") -> str:
    return str(h.p(role=role)[text])


def note(*nodes: h.Node) -> h.Element:
    return h.p(".ui-hint.cmp-note")[nodes]


def slider(
    label: str, low: float, high: float, value: float, step: float = 1, visible: bool = True
) -> gr.Slider:
    return gr.Slider(low, high, value, step=step, label=label, buttons=[], visible=visible)


def pills(label: str, choices: Sequence[tuple[str, str]], **settings: Any) -> gr.Radio:
    """Radio buttons in a row, with the first chosen. A choice is its label and its value."""
    return gr.Radio(choices, value=choices[0][1], label=label, elem_classes="pills", **settings)


def article_box(text: str, label: str, languages: str, elem_id: str) -> gr.Textbox:
    hint = f"Paste an article in {languages}"
    return gr.Textbox(
        text, label=label, placeholder=hint, lines=7, max_lines=7, autoscroll=False, elem_id=elem_id
    )


def table(columns: Sequence[str], rows: Iterable[Sequence[h.Node]], labels: int = 1) -> h.Element:
    """Each row's first `labels` cells are its headings. Published figures are set apart."""

    def line(row: Sequence[h.Node]) -> h.Element:
        published = any("as published" in str(cell) for cell in row[:labels])
        heads = [h.th(scope="row")[cell] for cell in row[:labels]]
        return h.tr(class_={"published": published})[heads, [h.td[cell] for cell in row[labels:]]]

    head = h.tr[[h.th(scope="col")[column] if column else h.td for column in columns]]
    return h.table[h.thead[head], h.tbody[[line(row) for row in rows]]]


def scroller(title: str, **attributes: h.Attribute) -> h.Element:
    """The frame in which a wide table scrolls, also by the keyboard."""
    return h.div(tabindex=0, role="group", aria_label=title, **attributes)
