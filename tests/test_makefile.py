"""The Makefile, in a folder of its own, with a stand-in for Python, pip and `editksum`."""

import os
import re
import shutil
import subprocess
import tomllib
from types import SimpleNamespace

import pytest
from packaging.specifiers import SpecifierSet

from core.paths import ROOT

pytestmark = pytest.mark.skipif(not shutil.which("make"), reason="needs make")

STAND_IN = """#!/bin/sh
printf '%s|' "$@" >> calls; echo >> calls
case "$*" in
  *"-m venv"*) mkdir -p .venv/bin; cp "$0" .venv/bin/python; cp "$0" .venv/bin/editksum ;;
  *--index-url*) test ! -e unreachable ;;
esac
"""
TORCH = next(r for r in (ROOT / "requirements.txt").read_text().split() if r.startswith("torch"))


@pytest.fixture
def make(tmp_path):
    """Gives what make printed, and the arguments of each command that it ran."""
    folder = tmp_path / "a checkout"
    (folder / "tools").mkdir(parents=True)
    for name in ("Makefile", "pyproject.toml", "requirements.txt", "tools/results.mk"):
        shutil.copy(ROOT / name, folder / name)
    (folder / "python").write_text(STAND_IN)
    (folder / "python").chmod(0o755)

    def run(*arguments, reachable=True):
        if not reachable:
            (folder / "unreachable").touch()
        command = ["make", "PYTHON=./python", "SYSTEM=Linux", *arguments]
        alone = {"PATH": os.environ["PATH"]}  # without the settings of a make that runs the tests
        said = subprocess.check_output(command, cwd=folder, env=alone, encoding="utf-8")
        lines = (folder / "calls").read_text(encoding="utf-8").splitlines()
        return said, [line.split("|")[:-1] for line in lines]

    return run


@pytest.mark.parametrize("reachable", [True, False])
def test_on_linux_the_cpu_build_comes_first_and_its_lack_is_said(make, reachable):
    said, [_, _, torch, project, serve] = make("run", reachable=reachable)
    assert torch[torch.index("--index-url") + 1].endswith("/whl/cpu") and torch[-1] == TORCH
    assert project == ["-m", "pip", "install", "-e", ".[dev]"] and serve == ["serve"]
    assert "CPU build" in said and ("GB of CUDA" in said) != reachable


@pytest.mark.parametrize("setting", ["TORCH=cuda", "SYSTEM=Darwin"])
def test_otherwise_torch_is_left_to_pip(make, setting):
    _, calls = make("install", setting)
    assert [call[3:] for call in calls if "pip" in call] == [["-e", ".[dev]"]]


def test_kobart_takes_paths_with_spaces_and_options_after_them(make):
    path = "AI Hub's data/논문자료 요약 (1)"
    _, [*_, paper, law] = make("kobart", f"PAPER_DATA={path}", "FINETUNE=--max-steps 2")
    assert paper[3:] == ["--data", path, "--out", "checkpoints/kobart-paper", "--max-steps", "2"]
    assert law[4:8] == ["lbox/lbox_open:summarization", "--columns", "precedent", "summary"]


def test_deploy_takes_a_folder_with_a_space(make):
    _, calls = make("deploy", "SPACE=a/b", "INTO=../my space")
    assert calls[-1] == ["-m", "tools.deploy", "a/b", "--into", "../my space"]


@pytest.mark.parametrize(("minor", "fits"), [(10, False), (11, True), (14, True), (15, False)])
def test_make_and_pip_take_the_same_pythons(make, minor, fits):
    _, [[_, check], *_] = make("install")
    said = []
    python = SimpleNamespace(version_info=(3, minor, 2), exit=said.append)
    exec(check.removeprefix("import sys; "), {"sys": python})
    assert said == [False] if fits else re.match("Python 3.11 to 3.14 is needed", said[0])
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    assert (f"3.{minor}.2" in SpecifierSet(project["requires-python"])) == fits
