"""A Space rehearsed on localhost, and its upload against a mock of the hub's client."""

import ast
import os
import re
import shutil
import subprocess
import sys
import tempfile
import threading
import warnings
from http.server import BaseHTTPRequestHandler, HTTPServer
from importlib.metadata import version
from pathlib import Path
from unittest.mock import create_autospec

import huggingface_hub
import psutil
import pytest
import tiny_kobart
import typer
from mock_hub import COMMIT, answering_hub
from packaging.requirements import Requirement
from playwright.sync_api import expect

from app.server.zero_gpu import prepare
from app.tabs.summarize.examples import EXAMPLES
from core.hub import PINS, Pin, locate
from core.metrics.settings import EMBEDDERS
from core.paths import ROOT
from core.summarizers import catalogue
from core.summarizers.seq2seq.names import KOBART
from tools import deploy
from tools.benchmark.client import Visitor, serving

CARD = huggingface_hub.metadata_load(ROOT / "README.md")
LAW = "someone/kobart-law"
PRELOADED = {
    repo: (commit, tuple(names.split(",")))
    for repo, names, commit in map(str.split, CARD["preload_from_hub"][:-1])
}
ARTICLE = "Zanzibar Quill reports. " + " ".join(EXAMPLES[1].text.split()[:70])

# As on a Space, the project isn't installed: a module that wasn't uploaded can't be imported.
UNINSTALL = """import sys
sys.meta_path[:] = [f for f in sys.meta_path if "editksum" not in getattr(f, "__module__", "")]
"""
# In a Space, `spaces` opens a server for hot reloading on port 7887 of every interface.
ON_LOOPBACK = """import uvicorn
def configure(self, app, host, port, __init__=uvicorn.Config.__init__, **others):
    __init__(self, app, host="127.0.0.1", port=port if host == "127.0.0.1" else 0, **others)
uvicorn.Config.__init__ = configure
"""
# On ZeroGPU, `spaces` patches parts of torch that only a CUDA build has.
POSE_AS_CUDA = """import torch
if not torch.version.cuda:
    torch.version.cuda, torch._C._cuda_init = "12.8", lambda: None
    torch.cuda._is_in_bad_fork = bool  # the CPU build's stand-in can't be pickled
"""
# Root writes to any folder. This runs a command as a user who may read everything, since Python
# and the models may be in root's home, but who writes only where anyone may.
AS_NOBODY = """setpriv --reuid=65534 --regid=65534 --clear-groups --securebits=+no_setuid_fixup
--inh-caps=+dac_read_search --ambient-caps=+dac_read_search""".split()


@pytest.fixture(scope="module")
def start():
    """The command that starts the Space, as a user whom its read-only folders stop."""
    command = [sys.executable, CARD["app_file"]]
    if os.geteuid():
        return command
    if shutil.which("setpriv") and not subprocess.run([*AS_NOBODY, "true"]).returncode:
        return [*AS_NOBODY, *command]
    warnings.warn("setpriv can't change the user, so the Space runs as root.", stacklevel=1)
    return command


@pytest.fixture
def home():
    """The one folder that the Space may write to."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o777)
        yield folder


@pytest.fixture(scope="module")
def space(tmp_path_factory):
    folder = tmp_path_factory.mktemp("space")
    deploy.stage(folder)
    paths = [folder, *folder.rglob("*")]
    for path in paths:
        path.chmod(0o555 if path.is_dir() else 0o444)
    yield folder
    assert {folder, *folder.rglob("*")} == set(paths)
    for path in paths:
        path.chmod(0o755)


@pytest.fixture
def settings(tmp_path, home):
    """A Space's environment, with an empty cache of models."""
    (tmp_path / "sitecustomize.py").write_text(UNINSTALL + ON_LOOPBACK + POSE_AS_CUDA)
    return {
        "PYTHONPATH": str(tmp_path),
        "PYTHONDONTWRITEBYTECODE": "1",
        "HF_HUB_CACHE": str(tmp_path / "models"),
        "HF_HUB_OFFLINE": "0",
        "HF_HUB_ETAG_TIMEOUT": "1",
        "HOME": home,
        "TMPDIR": home,
        "SYSTEM": "spaces",
        "SPACE_ID": "owner/name",
        "PYTHONUNBUFFERED": "1",
    }


@pytest.fixture
def zero_gpu():
    """The settings of ZeroGPU with a mock of its device service, and the calls that it gets."""
    calls = []

    class Service(BaseHTTPRequestHandler):
        def do_POST(self):
            calls.append(self.path)
            self.send_response(200)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Service) as service:
        threading.Thread(target=service.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{service.server_port}"
        yield {"SPACES_ZERO_GPU": "true", "SPACES_ZERO_DEVICE_API_URL": address}, calls
        service.shutdown()


@pytest.fixture
def stalled_hub(tmp_path):
    """The settings for a mock hub, the event that wakes it, and the models then asked about."""
    law, awake = tiny_kobart.with_small_tokenizer(tmp_path / "law"), threading.Event()
    with answering_hub({LAW: law}, awake=awake) as (address, asked):
        yield {"HF_ENDPOINT": address, "EDITKSUM_KOBART_LAW": LAW}, awake, asked
        awake.set()


def preload(cache):
    """As a Space's build does: only the files that the front matter lists, and read-only."""
    for repo, (commit, names) in PRELOADED.items():
        snapshot = Path(locate(repo))
        for name in names:
            link = cache / snapshot.parents[1].name / "snapshots" / commit / name
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to((snapshot / name).resolve())
    kobart = cache / f"models--{KOBART.replace('/', '--')}"  # of which a tiny one stands in
    tiny_kobart.with_small_tokenizer(kobart / "snapshots" / COMMIT)
    (kobart / "refs").mkdir()
    (kobart / "refs" / "main").write_text(COMMIT)
    for folder in filter(Path.is_dir, [cache, *cache.rglob("*")]):
        folder.chmod(0o555)
    return set(cache.rglob("*"))


def test_the_space_runs_on_zero_gpu_without_its_models_and_then_with_them(
    space, start, settings, zero_gpu, stalled_hub, new_page, tmp_path
):
    (hardware, calls), (hub, awake, asked) = zero_gpu, stalled_hub
    cache = Path(settings["HF_HUB_CACHE"])
    page, requests, log = new_page(), [], tmp_path / "log"
    page.set_default_timeout(180_000)
    page.on("request", lambda request: requests.append(request.url))
    settings |= hardware | hub
    with log.open("wb") as output, serving(start, space, settings, output) as (url, pid):
        page.goto(url)
        expect(page.locator("#player .ek-summary")).to_have_text(EXAMPLES[0].recorded().summary)
        page.get_by_role("button", name="Summarize").click()
        page.locator("#message [role=alert]", has_text="could not be loaded").wait_for()
        page.get_by_label(EXAMPLES[1].title).click()
        expect(page.locator("#player .ek-summary")).to_have_text(EXAMPLES[1].recorded().summary)
        for name in ("Learn", "Inspect"):
            page.get_by_role("tab", name=name).click()
            page.locator(f"#{name.lower()} .ek-word:visible").first.wait_for()

        preloaded = preload(cache)
        awake.set()
        page.get_by_role("tab", name="Summarize").click()
        page.locator("#article textarea").fill(ARTICLE)
        page.get_by_role("button", name="Summarize").click()
        page.locator("#player .ek-article", has_text="Zanzibar").wait_for()
        page.locator("#player").get_by_label("Edit step").press("End")
        assert page.locator("#player .ek-draft .ek-word").count() > 10
        page.close()

        visitor = Visitor(url)
        for model, text in {"en-rewrite": ARTICLE, "ko-base": EXAMPLES[-1].text}.items():
            [row] = visitor.call("compare", " ".join(text.split()[:35]), model, "")
            assert row["summary"] and row["scores"]["coverage"] > 0
        base, paper = visitor.call("compare", tiny_kobart.ARTICLE, "kobart-base,kobart-paper", "")
        assert "summary" in base, base
        assert paper["unavailable"].endswith("Only this Space's owner can add it.")
        assert not asked, "the hub was asked for what is preloaded"
        assert set(cache.rglob("*")) == preloaded
        [row] = visitor.call("compare", tiny_kobart.ARTICLE, "kobart-law", "")
        assert "summary" in row, row
        sockets = [
            each for each in psutil.Process(pid).net_connections() if each.status == "LISTEN"
        ]
        assert [each.laddr.ip for each in sockets] == ["127.0.0.1"] * 2  # the page, and hot reload
    assert LAW in asked and asked.isdisjoint([*PINS, KOBART])
    assert calls == ["/startup-report"]
    assert [each for each in requests if not each.startswith((url, "data:", "blob:"))] == []
    # Gradio leaves event loops unclosed, and Python may complain as it collects them.
    unclosed = r"Exception ignored in: <function BaseEventLoop.__del__ .*\nTraceback"
    logged = re.sub(unclosed, "", log.read_text(encoding="utf-8"))
    assert not re.search("Zanzibar|Traceback|GRADIO_HOT_RELOAD", logged)


def test_on_other_hardware_the_spaces_package_is_not_needed(monkeypatch):
    monkeypatch.delenv("SPACES_ZERO_GPU", raising=False)
    monkeypatch.setitem(sys.modules, "spaces", None)
    prepare()
    monkeypatch.setenv("SPACES_ZERO_GPU", "true")
    with pytest.raises(ImportError):
        prepare()


def test_the_front_matter_fits_the_project(space):
    assert (CARD["sdk"], CARD["python_version"]) == ("gradio", "3.12")  # ZeroGPU has no 3.11
    assert len(CARD["short_description"]) <= 60
    needed = {name for config in catalogue.editors().values() for name in config.pretrained}
    assert needed | set(EMBEDDERS.values()) <= PINS.keys()
    assert (PRELOADED, CARD["preload_from_hub"][-1]) == (PINS, KOBART), "run `make preload`"
    lines = (space / "requirements.txt").read_text().splitlines()
    wanted = {each.name: each.specifier for each in map(Requirement, lines)}
    assert CARD["sdk_version"] in wanted["gradio"] and version("gradio") in wanted["gradio"]
    assert "2.11.0" in wanted["torch"] and "2.12.0" not in wanted["torch"]


def test_a_newly_pinned_model_is_preloaded(monkeypatch, tmp_path):
    monkeypatch.setitem(PINS, "someone/new", Pin("abc", ("a.json", "b.json")))
    deploy.stage(tmp_path)
    card = huggingface_hub.metadata_load(tmp_path / "README.md")
    *others, new, _ = card["preload_from_hub"]
    assert (len(others), new) == (len(PINS) - 1, "someone/new a.json,b.json abc")
    assert card | {"preload_from_hub": None} == CARD | {"preload_from_hub": None}


def test_every_module_that_the_space_imports_is_uploaded(space):
    for file in space.rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.ImportFrom) and re.match(r"(app|core|editksum)\b", node.module):
                module = node.module.replace(".", "/")
                for name in [f"{module}.py", *(f"{module}/{each.name}.py" for each in node.names)]:
                    assert (space / name).exists() == (ROOT / name).exists(), (file, name)


def test_of_a_checkout_only_the_needed_files_are_staged(tmp_path):
    needed = [*deploy.FILES, "app/server/page.py", "core/paths.py", "assets/learn/course.toml"]
    needed += ["checkpoints/mine/config.json", "checkpoints/mine/editksum.safetensors"]
    needed += ["checkpoints/kobart-law/adapter_config.json"]
    needed += ["checkpoints/kobart-law/adapter_model.safetensors"]
    needed += ["checkpoints/mine/README.md", "checkpoints/kobart-law/README.md"]
    whole = ["config.json", "generation_config.json", "model.safetensors", "tokenizer.json"]
    needed += [f"checkpoints/kobart-paper/{name}" for name in whole]
    others = [".env", "tests/test_a.py", "docs/a.md", "tools/deploy.py", "assets/.DS_Store"]
    others += ["app/__pycache__/page.pyc", "app/cli/serve.py", "core/training/trainer.py"]
    others += ["checkpoints/kobart-law/resume.pt", "checkpoints/kobart-paper/resume.pt"]
    for name in needed + others:
        (tmp_path / "checkout" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "checkout" / name).touch()
    staged = deploy.stage(tmp_path / "space", tmp_path / "checkout")
    assert {name.as_posix() for name in staged} == set(needed)


@pytest.fixture
def hub(monkeypatch):
    client = create_autospec(huggingface_hub.HfApi)
    monkeypatch.setattr(deploy, "HfApi", client)
    return client.return_value


def test_deploy_uploads_the_staged_folder(hub, space, tmp_path):
    hub.upload_folder.side_effect = lambda **given: shutil.copytree(
        given["folder_path"], tmp_path / given["repo_type"] / given["repo_id"]
    )
    deploy.main("owner/name")
    assert hub.create_repo.call_args.kwargs["space_hardware"] == "zero-a10g"
    sent = tmp_path / "space" / "owner" / "name"
    assert {p.relative_to(sent) for p in sent.rglob("*")} == {
        p.relative_to(space) for p in space.rglob("*")
    }


def test_for_a_git_push_the_weights_go_to_lfs_and_the_code_does_not(hub, tmp_path, capsys):
    deploy.main("owner/name", into=tmp_path)
    assert "git push --force https://huggingface.co/spaces/owner/name" in capsys.readouterr().out
    subprocess.run(["git", "init", "--quiet"], cwd=tmp_path, check=True)
    [picture] = re.findall(r"!\[.*\]\((.*)\)", (tmp_path / "README.md").read_text("utf-8"))
    rules = {"checkpoints/*/*.safetensors": "lfs", picture: "lfs", "**/*.py": "unspecified"}
    for pattern, rule in rules.items():
        asked = ["git", "check-attr", "filter", *tmp_path.glob(pattern)]
        lines = subprocess.check_output(asked, cwd=tmp_path, text=True).splitlines()
        assert {line.rpartition(" ")[2] for line in lines} == {rule}
    with pytest.raises(typer.Exit):
        deploy.main("owner/name", into=tmp_path)
    assert "is not empty" in capsys.readouterr().err and hub.mock_calls == []


def test_a_dry_run_sends_nothing(hub, capsys):
    deploy.main("owner/name", dry_run=True)
    assert "checkpoints/en-news/editksum.safetensors" in capsys.readouterr().out
    assert hub.mock_calls == []


@pytest.mark.parametrize(
    ("name", "status", "cause"),
    [
        ("", 401, "SPACE=owner/name"),
        ("a/b", 401, "hf auth login"),
        ("a/b", 402, "does not cover a Gradio Space on cpu-basic. Leave HARDWARE out"),
        ("a/b", 403, "may not write to a/b, or the account may not use cpu-basic"),
        ("a/b", 400, "The hub's own reason"),
    ],
)
def test_deploy_fails_in_one_line(monkeypatch, capsys, name, status, cause):
    class Refusing(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers.get("Content-Length", 0)))
            self.send_response(status)
            self.send_header("X-Error-Message", "The hub's own reason")
            self.end_headers()

        do_GET = do_POST

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Refusing) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setattr(deploy, "stage", lambda folder: [])
        client = huggingface_hub.HfApi(f"http://127.0.0.1:{server.server_port}", token="hf_mock")
        monkeypatch.setattr(deploy, "HfApi", lambda: client)
        with pytest.raises(typer.Exit) as stop:
            deploy.main(name, huggingface_hub.SpaceHardware.CPU_BASIC)
        server.shutdown()
    [line] = capsys.readouterr().err.splitlines()
    assert stop.value.exit_code == 2 and cause in line
    assert ("hf auth login" in line) == (cause == "hf auth login")
