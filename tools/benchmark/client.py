"""The page in a process of its own, and a visitor who sends it the requests of its buttons."""

import base64
import json
import os
import socket
import subprocess
import time
import uuid
from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

import httpx

from core.editing.trace import Trace

START_SECONDS = 180

Json = dict[str, Any]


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


class Refused(Exception):
    """The server answered with an error, or without a result."""


class Visitor:
    def __init__(self, url: str) -> None:
        self.http = httpx.Client(base_url=url, timeout=300, trust_env=False)
        self.session = uuid.uuid4().hex
        config = self.http.get("config").json()
        self.parts = {part["props"].get("elem_id"): part["id"] for part in config["components"]}
        self.routes = {event["api_name"]: event["id"] for event in config["dependencies"]}

    def call(self, route: str, *arguments: Any) -> Any:
        """A call of the API, through Gradio's queue."""
        session = {"session_hash": self.session}
        self._post("queue/join", fn_index=self.routes[route], data=arguments)
        with self.http.stream("GET", "gradio_api/queue/data", params=session) as stream:
            said = [json.loads(line.removeprefix("data: ")) for line in stream.iter_lines() if line]
        last: Json = next((message for message in said if "success" in message), {})
        if not last.get("success"):
            raise Refused(last.get("output", last))
        return last["output"]["data"][0]

    def ask(self, tab: str, function: str, **asked: Any) -> Json:
        """A call of a tab's script. The answer has its `value` or its `error`."""
        body = {"component_id": self.parts[tab], "fn_name": function, "data": asked}
        return dict(json.loads(self._post("component_server/", **body)))

    def summarize(self, article: str) -> Trace:
        """Paste an article and press Summarize."""
        return Trace.model_validate(self._value("summarize", "run_article", text=article)["trace"])

    def run_corpus(self, articles: list[str]) -> Generator[int, None, None]:
        """Upload an English corpus in the Compare tab. Yields how many rows are done."""
        lines = "\n".join(json.dumps({"text": article}) for article in articles)
        data = base64.b64encode(lines.encode()).decode()
        rows = self._value("compare", "corpus_rows", name="corpus.jsonl", data=data)["rows"]
        choices = self._value("compare", "opening")["choices"]
        for done, row in enumerate(rows, 1):
            self._value("compare", "compare_article", row=row, choices=choices)
            yield done

    def _value(self, tab: str, function: str, **asked: Any) -> Any:
        answer = self.ask(tab, function, **asked)
        if "error" in answer:
            raise Refused(answer["error"])
        return answer["value"]

    def _post(self, path: str, **body: Any) -> Any:
        answer = self.http.post(f"gradio_api/{path}", json=body | {"session_hash": self.session})
        if answer.is_error:
            raise Refused(answer.text)
        return answer.json()
