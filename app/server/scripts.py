"""Gradio's own scripts, compressed once.

Gradio compresses them anew for each visitor, which takes a fifth as long as a summary does.
"""

import gzip
from functools import cache
from pathlib import Path

from fastapi import HTTPException, Request, Response
from gradio.route_utils import BUILD_PATH_LIB
from starlette.routing import Route

# A script's name has a hash of its content, so a browser need never ask for it again.
HEADERS = {"Cache-Control": "max-age=31536000, immutable", "Vary": "Accept-Encoding"}


def _script(request: Request) -> Response:
    if (file := _files().get(request.path_params["name"])) is None:
        raise HTTPException(404)
    if "gzip" not in request.headers.get("Accept-Encoding", ""):
        return Response(file.read_bytes(), 200, HEADERS, "text/javascript")
    headers = HEADERS | {"Content-Encoding": "gzip"}
    return Response(_compressed(file), 200, headers, "text/javascript")


@cache
def _files() -> dict[str, Path]:
    return {file.stem: file for file in Path(BUILD_PATH_LIB).glob("*.js")}


@cache
def _compressed(file: Path) -> bytes:
    return gzip.compress(file.read_bytes(), compresslevel=4)


ROUTE = Route("/assets/{name}.js", _script)
