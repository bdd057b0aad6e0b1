"""The page in a process of its own, on a free port of localhost."""

import os
import socket
import subprocess
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

import httpx

START_SECONDS = 180


@contextmanager
def serving(
    command: Sequence[str | Path],
    folder: Path,
    settings: Mapping[str, str] = {},
    output: IO[bytes] | int | None = None,
) -> Iterator[tuple[str, int]]:
    """Yields the server's URL and process id. As on a Space, the environment gives its port."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    address = {"GRADIO_SERVER_NAME": "127.0.0.1", "GRADIO_SERVER_PORT": str(port)}
    process = subprocess.Popen(
        command, cwd=folder, env={**os.environ, **settings, **address}, stdout=output, stderr=output
    )
    try:
        url, deadline = f"http://127.0.0.1:{port}/", time.monotonic() + START_SECONDS
        while not _answers(url):
            if process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError("The server didn't start.")
            time.sleep(0.05)
        yield url, process.pid
    finally:
        process.kill()
        process.wait()


def _answers(url: str) -> bool:
    with suppress(httpx.TransportError):  # It is plain HTTP, and loading certificates is slow.
        return httpx.get(f"{url}config", trust_env=False, verify=False).is_success
    return False
