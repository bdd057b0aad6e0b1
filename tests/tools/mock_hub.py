"""A hub on localhost that answers: it serves folders as models, and notes what it is asked."""

import hashlib
import json
import re
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

COMMIT = "1" * 40
_REQUEST = re.compile(r"/(?:api/models/)?([^/?]+/[^/?]+)(?:/(revision|tree|resolve)/\w+/?([^?]*))?")


@contextmanager
def answering_hub(folders, delay=0, halfway=None, awake=None):
    """Yields its address, and the set of the models that it has been asked about.

    Its first answer takes `delay` seconds. Each file stops at its middle until `halfway` is set.
    What it is asked before `awake` is set, it never answers.
    """
    asked = set()

    class Hub(BaseHTTPRequestHandler):
        def do_GET(self):
            if awake and not awake.is_set():
                awake.wait(600)
                return
            found = _REQUEST.match(self.path)
            repo, route, name = found.groups() if found else (self.path, None, None)
            time.sleep(0 if asked else delay)
            asked.add(repo)
            if repo not in folders:
                self.send_error(404)
                return
            body = _answer(repo, folders[repo], route, name)
            self.send_response(200)
            self.send_header("Content-Length", str(len(body)))
            self.send_header("ETag", _digest(body))
            self.send_header("X-Repo-Commit", COMMIT)
            self.end_headers()
            if self.command == "GET":
                self.wfile.write(body[: len(body) // 2])
                if halfway and route == "resolve":
                    halfway.wait(120)
                self.wfile.write(body[len(body) // 2 :])

        do_HEAD = do_GET

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", asked
        finally:
            server.shutdown()


def _answer(repo, folder, route, name):
    files = {file.name: file.read_bytes() for file in folder.iterdir()}
    if route == "resolve":
        return files[name]
    tree = [
        {"type": "file", "path": path, "size": len(data), "oid": _digest(data)}
        for path, data in files.items()
    ]
    model = {"id": repo, "sha": COMMIT, "siblings": [{"rfilename": path} for path in files]}
    return json.dumps(tree if route == "tree" else model).encode()


def _digest(data):
    return hashlib.sha1(data).hexdigest()
