"""`editksum serve`, and `editksum models`, which lists what it offers."""

import gc
from pathlib import Path

from app.cli import options
from app.cli.options import option
from app.cli.output import say_json, say_table
from core.summarizers import catalogue
from core.summarizers.seq2seq.names import NAMED, source_of

_FIELDS = ("model", "language", "kind", "source", "description")


def serve(
    host: str = option("127.0.0.1", "H", "The address to listen on."),
    port: int | None = option(None, "N", "By default, the first free from 7860.", min=1, max=65535),
    device: str | None = options.DEVICE,
) -> None:
    """Serve the page and its API."""
    gc.disable()  # The imports make a million lasting objects, which it would scan again and again.
    try:
        from app.server import page

        served = page.launch(host, port)
    finally:
        gc.enable()
    served.block_thread()


def models(as_json: bool = options.JSON) -> None:
    """List the models that --model takes by name."""
    editors = catalogue.editors().items()
    rows = [
        *((name, each.language, "editor", "shipped", each.description) for name, each in editors),
        ("lead", "any", "baseline", "built in", "The article's first sentences"),
        *((name, n.language, "seq2seq", _source(name), n.description) for name, n in NAMED.items()),
    ]
    if as_json:
        for row in rows:
            say_json(dict(zip(_FIELDS, row, strict=True)))
    else:
        say_table([[field.upper() for field in _FIELDS], *rows])


def _source(name: str) -> str:
    source = Path(source_of(name))
    if any(source.glob("*config.json")):
        return "folder"
    return "missing" if source.is_absolute() else "hub"
