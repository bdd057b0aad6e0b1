"""Pinned models: what is cached needs no hub, and a download holds nobody else up."""

import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import huggingface_hub
import pytest
from huggingface_hub import constants

from core import hub
from core.errors import ModelUnavailable
from core.loading import load_once

NAME = "google-t5/t5-small"


@pytest.fixture
def stalled(monkeypatch):
    """A hub that doesn't answer while the test runs."""
    over = threading.Event()
    monkeypatch.setattr(huggingface_hub, "model_info", lambda *_, **__: over.wait())
    monkeypatch.setattr(hub, "HUB_TIMEOUT", 0.01)
    yield
    over.set()


def test_a_model_is_found_in_the_cache_only_when_all_its_files_are(stalled, tmp_path, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    commit, files = hub.PINS[NAME]
    folder = tmp_path / "models--google-t5--t5-small" / "snapshots" / commit
    folder.mkdir(parents=True)
    for name in files:
        with pytest.raises(ModelUnavailable, match=f"{NAME} could not be loaded: the hub can't"):
            hub.locate(NAME)
        (folder / name).touch()
    assert Path(hub.locate(NAME)) == folder
    assert hub.locate("someone/else") == "someone/else"


def test_one_model_loads_while_another_downloads():
    downloading, downloaded = threading.Event(), threading.Event()

    def fetch(name):
        if name == "slow":
            downloading.set()
            assert downloaded.wait(60)

    load = load_once(str.upper, fetch)
    with ThreadPoolExecutor() as threads:
        slow = threads.submit(load, "slow")
        assert downloading.wait(60)
        assert load("cached") == "CACHED" and not slow.done()
        downloaded.set()
        assert slow.result() == "SLOW"
