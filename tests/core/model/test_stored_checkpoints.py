"""A tiny format-1 checkpoint of each design, with its output. Never write them again.

Their weights are random, and their backbones lie beside them.
"""

import json
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file

from core.summarizers import catalogue
from core.summarizers.base import Settings

STORED = Path(__file__).parents[2] / "stored" / "checkpoints-1"
DESIGNS = ["paper", "paper-masked-lm", "rewriter", "words", "plans", "chains", "headline"]


@pytest.fixture(params=DESIGNS)
def folder(request, monkeypatch):
    monkeypatch.chdir(STORED)  # a config names its backbones by relative paths
    return STORED / request.param


def edits(trace):
    """Each step as a line: its round, its edit, and the draft that it leaves."""
    return [
        " ".join([str(step.round), step.op, *(token.text or "_" for token in step.tokens)])
        for step in trace.steps
    ]


def beliefs(trace):
    return [change.probability for step in trace.steps for change in step.changes]


def test_it_opens_with_all_its_weights(folder):
    stored = load_file(folder / "editksum.safetensors")
    loaded = catalogue.load(str(folder)).model.state_dict()
    assert loaded.keys() == stored.keys()
    assert all(torch.equal(loaded[name].half(), stored[name]) for name in stored)


def test_it_repeats_its_output(folder, monkeypatch):
    """The rewriter's output is one unchecked round with no bias, so its weights alone decide."""
    for module in ("check", "routes"):
        monkeypatch.setattr(f"core.model.rewriter.{module}.LENGTH_BIAS", 0)
    stored = json.loads((folder / "output.json").read_bytes())
    summarizer = catalogue.load(str(folder))
    with torch.no_grad():
        scores = summarizer.model.score_words(summarizer.read(stored["text"]))
    assert scores.ravel().tolist() == pytest.approx(stored["extractor"], abs=1e-3)
    trace = summarizer.summarize(stored["text"], Settings(**stored["settings"]))
    assert edits(trace) == stored["edits"]
    assert beliefs(trace) == pytest.approx(stored["beliefs"], abs=1e-3)
    assert trace.summary == stored["summary"]
