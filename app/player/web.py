"""The edit player (assets/shared/player.js) in HTML: in a page's head, as a page, or in a frame."""

import htpy as h
from markupsafe import Markup

from app.assets import exports_of, module_scripts, stylesheets
from core.editing.trace import Trace

PLAYER_STYLES = "shared/base.css", "shared/parts.css", "shared/player.css"
_PLAYER = "shared/player.js"
_POLICY = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'"
_STYLE = """
:root { color-scheme: light dark; background: var(--ek-page); }
body { max-width: 1500px; margin: 0 auto; padding: clamp(8px, 2vw, 24px); }
"""
_MOUNT = """
const trace = JSON.parse(document.getElementById("trace").textContent);
new EditPlayer(document.querySelector("main"), trace, { autoplay: true, pageKeys: true });
"""


def player_head() -> h.Fragment:
    """The styles and scripts that any HTML page needs before `new EditPlayer(...)`."""
    name = Markup(f"globalThis.EditPlayer = {exports_of(_PLAYER)}.EditPlayer;")
    return h.fragment[stylesheets(*PLAYER_STYLES), module_scripts(_PLAYER), h.script[name]]


def player_value(trace: Trace) -> str:
    """The trace as JSON that may also stand inside a script element."""
    return trace.model_dump_json().replace("<", "\\u003c")


def web_page(trace: Trace) -> str:
    """One file that plays the trace, and whose policy lets it fetch nothing."""
    head = h.head[
        h.meta(charset="utf-8"),
        h.meta(name="viewport", content="width=device-width, initial-scale=1"),
        h.meta(http_equiv="Content-Security-Policy", content=_POLICY),
        h.title[f"EditKSum: {trace.summary}"],
        h.style[Markup(_STYLE)],
        player_head(),
    ]
    data = h.script("#trace", type="application/json")[Markup(player_value(trace))]
    body = h.body[h.main[h.noscript[trace.summary]], data, h.script[Markup(_MOUNT)]]
    return f"{h.html(lang='en')[head, body]}\n"


def frame(trace: Trace) -> str:
    """The player inside another page, such as a notebook, whose styles and keys it leaves alone."""
    size = {"height": "760", "style": "width: 100%; border: 0; resize: vertical"}
    page = h.iframe(size, title="EditKSum’s edits", sandbox="allow-scripts", srcdoc=web_page(trace))
    return "".join(page.iter_chunks())
