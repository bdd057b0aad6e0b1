"""Pinned models: what is cached needs no hub, and a download holds nobody else up."""

import io
import socket
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import huggingface_hub
import pytest
from huggingface_hub import constants
from mock_hub import COMMIT, answering_hub

from core import hub
from core.errors import ModelUnavailable
from core.loading import hide_loading_bars, load_once

NAME = "google-t5/t5-small"


def use_hub(monkeypatch, address, timeout):
    client = huggingface_hub.HfApi(address, token=False)
    monkeypatch.setattr(huggingface_hub, "model_info", client.model_info)
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", client.hf_hub_download)
    monkeypatch.setattr(constants, "HF_HUB_ETAG_TIMEOUT", timeout)
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)


@pytest.fixture
def stalled(monkeypatch):
    """A hub that takes connections and never answers."""
    with socket.create_server(("127.0.0.1", 0)) as silent:
        use_hub(monkeypatch, f"http://127.0.0.1:{silent.getsockname()[1]}", 0.01)
        yield


def test_a_slow_hub_is_waited_for_and_the_download_shows_its_progress(tmp_path, monkeypatch):
    (tmp_path / "model").mkdir()
    (tmp_path / "model" / "config.json").write_text("{}")
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setitem(hub.PINS, NAME, hub.Pin(COMMIT, ("config.json",)))
    hide_loading_bars()  # as the loading of an earlier model does
    terminal = io.StringIO()
    terminal.isatty = lambda: True
    monkeypatch.setattr(sys, "stderr", terminal)
    with answering_hub({NAME: tmp_path / "model"}, delay=3.5) as (address, _):
        use_hub(monkeypatch, address, 60)
        assert Path(hub.locate(NAME), "config.json").read_text() == "{}"
    assert "config.json" in terminal.getvalue() and "100%" in terminal.getvalue()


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
