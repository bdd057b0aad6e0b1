"""`editksum serve`."""

import gc
from typing import Annotated

import typer

from app.cli.options import Device


def serve(
    host: Annotated[str, typer.Option(metavar="H", help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, max=65535, help="By default, the first free from 7860."),
    ] = None,
    device: Device = None,
) -> None:
    """Serve the page and its API."""
    gc.disable()  # The imports make a million objects that stay, and it would go over them often.
    try:
        from app.server import page

        served = page.launch(host, port)
    finally:
        gc.enable()
    served.block_thread()
