"""One setting puts every model on one device."""

from types import SimpleNamespace

import pytest
import torch

from app.cli import main
from core import device
from core.errors import InputError
from core.metrics import embedder, entailment
from core.metrics.settings import EMBEDDERS, ENTAILMENT
from core.paths import ASSETS, CHECKPOINTS
from core.summarizers import editor


@pytest.fixture(autouse=True)
def unset(monkeypatch):
    monkeypatch.setenv(device.SETTING, "")


def test_the_default_is_cuda_or_the_cpu_and_never_mps(monkeypatch):
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: True)
    for has_cuda, expected in [(False, "cpu"), (True, "cuda")]:
        monkeypatch.setattr(torch.cuda, "is_available", lambda found=has_cuda: found)
        assert device.chosen_device().type == expected
    monkeypatch.setenv(device.SETTING, " CPU ")
    assert device.chosen_device().type == "cpu"


@pytest.mark.parametrize("name", ["gpu", "cuda:99", "meta", "cpu:x"])
def test_a_device_that_cannot_be_used_is_refused(name, monkeypatch):
    monkeypatch.setenv(device.SETTING, name)
    with pytest.raises(InputError, match=f"The device '{name}' can't be used"):
        device.chosen_device()


def test_the_flag_sets_it_for_the_command():
    article = str(ASSETS / "summarize" / "dam.txt")
    assert main(["summarize", article, "--model", "lead", "--device", "cpu:0"]) == 0
    assert device.chosen_device() == torch.device("cpu:0")


def test_each_kind_of_model_goes_to_the_chosen_device(monkeypatch):
    """The meta device stands in for a GPU: it takes weights, but can't compute."""
    for module in (embedder, entailment, editor):
        monkeypatch.setattr(module, "chosen_device", lambda: torch.device("meta"))
    assert embedder.Embedder(EMBEDDERS["en"])._model.device.type == "meta"
    assert entailment.Entailment(ENTAILMENT["en"])._model.table.weight.device.type == "meta"
    moved = []  # an editor's backbone is shared with other tests, so it stays where it is
    monkeypatch.setattr("core.model.base.EditKSum.move_to", lambda m, to: moved.append(to) or m)
    editor.EditSummarizer.load("en-compress", CHECKPOINTS / "en-compress")
    assert moved == [torch.device("meta")]


@pytest.mark.parametrize(
    ("machine", "int8"), [("x86_64", True), ("AMD64", True), ("aarch64", False), ("arm64", False)]
)
def test_int8_is_for_x86_machines_whatever_torch_calls_its_engine(monkeypatch, machine, int8):
    monkeypatch.setenv(device.SETTING, "cpu")
    monkeypatch.setenv(device.PRECISION, "")
    monkeypatch.setattr("platform.machine", lambda: machine)
    monkeypatch.setattr(torch.backends, "quantized", SimpleNamespace(engine="x86"))
    assert device.uses_int8() == int8
