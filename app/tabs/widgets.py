"""How a module of assets/ becomes a part of the page, and how it calls the server."""

from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any

import gradio as gr
import htpy as h
from pydantic import ValidationError
from pydantic_core import to_json

from app.assets import exports_of, module_scripts
from app.server import visitors
from core.errors import InputError, ModelUnavailable, first_problem

Json = dict[str, Any]
Call = Callable[[Any], Any]


def scripted(elem_id: str, module: str, calls: Sequence[Call], about: object = None) -> gr.HTML:
    """A part that the module draws, in its `start(part, about)`. It may `ask` for `calls` by name.

    Each call brings all that it needs, as the server keeps nothing for a visitor. None is a route.
    """
    part = "{ root: element.firstElementChild, server }"
    return gr.HTML(
        html_template="<div></div>",
        js_on_load=f"{exports_of(module)}.start({part}, {to_json(about).decode()});",
        head=str(h.fragment[module_scripts(module)]),
        server_functions=[answering(call) for call in [*calls, visitors.waiting]],
        apply_default_css=False,
        elem_id=elem_id,
    )


def answering(call: Call) -> Call:
    """The server's side of `ask` (shared/transfer.js): the call's `value` or `error`, as JSON."""

    @wraps(call)
    def answer(asked: Any) -> str:
        visitors.TICKET.set(str(asked.pop("ticket", "")) if isinstance(asked, dict) else "")
        try:
            result = {"value": call(asked)}
        except ValidationError as error:
            result = {"error": f"Bad input: {first_problem(error)}."}
        except (InputError, ModelUnavailable) as error:
            result = {"error": str(error), "fatal": isinstance(error, ModelUnavailable)}
        return to_json(result).decode()

    return answer
