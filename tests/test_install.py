"""Installs from a wheel and from a git URL, used from a folder that has an `app` and a `core`."""

import json
import shutil
import socket
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

import editksum
from app.tabs.summarize.examples import EXAMPLES
from core.paths import CHECKPOINTS, ROOT
from core.summarizers import catalogue
from tools.benchmark.client import Visitor, serving

ARTICLE = " ".join(EXAMPLES[1].text.split()[:80])
OFFLINE = ["--quiet", "--no-deps", "--no-index", "--no-build-isolation"]


def run(*command, cwd=None):
    done = subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return done.stdout


def install(source, folder, *options):
    """Into a new environment that borrows this one's libraries, but not its editable install."""
    venv.create(folder, symlinks=True)
    python = folder / "bin" / "python"
    [packages] = folder.glob("lib/*/site-packages")
    (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    run(
        python,
        "-m",
        "pip",
        "install",
        *OFFLINE,
        "--no-compile",
        "--ignore-installed",
        *options,
        source,
    )
    return folder / "bin"


def installed_files(scripts):
    """The package's files with their hashes, as pip recorded them."""
    [record] = scripts.parent.glob("lib/*/site-packages/editksum-*/RECORD")
    return {line for line in record.read_text().splitlines() if line.startswith("editksum/")}


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The project as it stands, committed or not."""
    folder = tmp_path_factory.mktemp("repository")
    for file in filter(Path.is_file, ROOT.glob("[!.]*")):
        shutil.copy(file, folder)
    ignored = shutil.ignore_patterns("__pycache__", "kobart-*")
    for name in ("app", "core", "assets", "checkpoints", "tools"):
        shutil.copytree(ROOT / name, folder / name, ignore=ignored)
    git = ["git", "-c", "core.compression=0", "-c", "user.name=test", "-c", "user.email=test@test"]
    for command in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "All"]):
        run(*git, *command, cwd=folder)
    return folder


@pytest.fixture
def elsewhere(tmp_path):
    folder = tmp_path / "elsewhere"
    (folder / "core").mkdir(parents=True)
    for name in ("app.py", "core/__init__.py"):
        (folder / name).write_text("raise SystemExit('This is the user\\'s own module.')")
    (folder / "article.txt").write_text(ARTICLE, encoding="utf-8")
    return folder


@pytest.fixture(scope="module")
def scripts(repository, tmp_path_factory):
    """Those of an environment that has the wheel."""
    folder = tmp_path_factory.mktemp("wheel")
    run(sys.executable, "-m", "pip", "wheel", *OFFLINE, "--wheel-dir", folder, repository)
    return install(*folder.glob("*.whl"), folder / "environment")


def test_from_a_wheel_it_serves_and_runs_every_kind_of_model(scripts, elsewhere):
    with socket.socket() as proxy:  # it never listens, so whatever goes to it fails
        proxy.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{proxy.getsockname()[1]}"
        behind = {"http_proxy": address, "no_proxy": "", "NO_PROXY": ""}
        with serving([scripts / "editksum", "serve"], elsewhere, behind) as (url, _):
            assert Visitor(url).summarize(ARTICLE).summary
    texts = {"en": ARTICLE, "ko": " ".join(EXAMPLES[-1].text.split()[:40])}
    kinds = {(each.heads, each.language): name for name, each in catalogue.editors().items()}
    asked = [(texts[language], name) for (_, language), name in kinds.items()]
    [packed] = scripts.parent.glob("lib/*/site-packages/editksum/checkpoints")
    for weights in CHECKPOINTS.glob("??-*/*.safetensors"):
        for file in weights.parent.iterdir():
            assert (packed / file.relative_to(CHECKPOINTS)).read_bytes() == file.read_bytes()
    code = (
        f"import editksum as e; asked = {asked!a};"
        " print(ascii([e.summarize(*each, words=12).summary for each in asked]));"
        " print(e.__file__, e.summarize('A b.', 'lead')._repr_html_())"
    )
    found, _, shown = run(scripts / "python", "-c", code, cwd=elsewhere).partition("\n")
    assert found == ascii([editksum.summarize(*each, words=12).summary for each in asked])
    assert shown.startswith(str(scripts.parent)) and "EditPlayer" in shown
    assert "en-rewrite" in run(scripts / "python", "-m", "editksum", "models", cwd=elsewhere)


def test_an_editable_install_leaves_the_user_their_own_app_and_core(
    repository, tmp_path, monkeypatch
):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    python = install(repository, tmp_path / "environment", "--editable") / "python"
    code = "import editksum, core; print(editksum.Trace is core.editing.trace.Trace, core.__file__)"
    assert run(python, "-c", code, cwd=tmp_path).startswith(f"True {repository}")
    for name in ("app.py", "core.py"):
        (tmp_path / name).write_text("WHOSE = 'mine'")
    code = (
        f"import app, editksum; print(ascii(editksum.summarize({ARTICLE!a}, 'en-news').summary));"
        " import core; print(app.WHOSE, core.WHOSE)"
    )
    summary = editksum.summarize(ARTICLE, "en-news").summary
    assert run(python, "-c", code, cwd=tmp_path) == f"{summary!a}\nmine mine\n"
    assert "en-rewrite" in run(python, "-m", "editksum", "models", cwd=tmp_path)


def test_in_a_checkout_the_module_is_the_command_too():
    assert "en-rewrite" in run(sys.executable, "-m", "editksum", "models", cwd=ROOT)


def test_from_a_git_url_it_has_the_wheels_files_and_summarises(
    repository, scripts, elsewhere, tmp_path
):
    command = install(f"git+{repository.as_uri()}", tmp_path / "environment") / "editksum"
    assert installed_files(command.parent) == installed_files(scripts) != set()
    line = "summarize article.txt --json --model lead".split()
    trace = json.loads(run(command, *line, cwd=elsewhere))
    assert trace["summary"] == editksum.summarize(ARTICLE, "lead").summary


def test_the_wheel_can_rewrite_every_import_of_the_project():
    """setup.py rewrites `from app…` and `from core…`, and no other form."""
    for file in [ROOT / "editksum.py", *ROOT.glob("app/**/*.py"), *ROOT.glob("core/**/*.py")]:
        lines = [line.strip() for line in file.read_text(encoding="utf-8").splitlines()]
        assert not [line for line in lines if line.startswith(("import app", "import core"))], file
