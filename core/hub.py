"""The pretrained models under the shipped checkpoints and the metrics, and asking the hub.

Each is pinned to a commit and loaded from its folder in the cache. Given a hub id instead,
transformers would ask the hub at every load, and write to a cache that may be read-only.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import huggingface_hub
from huggingface_hub import constants  # a lazy submodule, which the line above leaves out
from huggingface_hub.errors import HfHubHTTPError, HTTPError
from huggingface_hub.utils.tqdm import tqdm

from core.errors import ModelUnavailable

HUB_ERRORS = (OSError, ValueError, HTTPError)
DOWNLOADS: dict[str, tuple[int, int]] = {}  # by model: the bytes of a download, and those done


class Pin(NamedTuple):
    commit: str
    files: tuple[str, ...]


_MODEL = ("config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json")
_EMBEDDER = (
    *_MODEL,
    "special_tokens_map.json",
    "modules.json",
    "sentence_bert_config.json",
    "config_sentence_transformers.json",
    "1_Pooling/config.json",
)
PINS = {
    "sentence-transformers/all-MiniLM-L6-v2": Pin(
        "1110a243fdf4706b3f48f1d95db1a4f5529b4d41", _EMBEDDER
    ),
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": Pin(
        "e8f8c211226b894fcb81acc59f3b34ba3efd5f42", _EMBEDDER
    ),
    "distilbert/distilbert-base-uncased": Pin("12040accade4e8a0f71eabdb258fecc2e7e948be", _MODEL),
    "distilbert/distilbert-base-multilingual-cased": Pin(
        "45c032ab32cc946ad88a166f7cb282f58c753c2e", _MODEL
    ),
    "google-t5/t5-small": Pin("df1b051c49625cf57a3d0d8d3863ed4d13564fe4", _MODEL),
    "cross-encoder/nli-deberta-v3-xsmall": Pin("a150876415327c80daeff35ca6f68f5ed8cf5c24", _MODEL),
    "MoritzLaurer/mDeBERTa-v3-base-mnli-xnli": Pin(
        "8adb042d524ecd5c26d3e3ba0e3fbcf7e2d0864c", _MODEL
    ),
}


def locate(name: str) -> str:
    """A pinned model's folder, downloaded if need be. Any other name is given back as it is."""
    if name not in PINS or Path(name).is_dir():
        return name
    commit, files = PINS[name]
    paths = [huggingface_hub.try_to_load_from_cache(name, file, revision=commit) for file in files]
    if not all(isinstance(path, str) for path in paths):
        try:
            hub_files(name)
            with watched(name) as bar:
                paths = [
                    huggingface_hub.hf_hub_download(name, file, revision=commit, tqdm_class=bar)
                    for file in files
                ]
        except HUB_ERRORS as error:
            raise ModelUnavailable(
                f"{name} could not be loaded: {hub_problem(name, error)}.",
                "Its first use needs a connection to huggingface.co.",
            ) from error
    return str(Path(str(paths[0])).parent)


@contextmanager
def watched(repo: str) -> Iterator[type[tqdm]]:
    """Give the hub's client a progress bar that reports its largest download in `DOWNLOADS`."""

    class Bar(tqdm):
        done = 0  # a bar with no terminal doesn't count

        def update(self, n: float | None = 1) -> Any:
            self.done += int(n or 0)
            DOWNLOADS[repo] = max(DOWNLOADS.get(repo, (0, 0)), (self.total or 0, self.done))
            return super().update(n)

    try:
        yield Bar
    finally:
        DOWNLOADS.pop(repo, None)


def hub_files(repo: str) -> list[str]:
    """List a model's files. This fails fast without the hub, where a download retries.

    The client's timeout for such requests is 10 seconds, or HF_HUB_ETAG_TIMEOUT.
    """
    found = huggingface_hub.model_info(repo, timeout=constants.HF_HUB_ETAG_TIMEOUT)
    return [file.rfilename for file in found.siblings or []]


def hub_problem(repo: str, error: Exception) -> str:
    if isinstance(error, HfHubHTTPError):
        return f"the hub does not serve {repo} (HTTP {error.response.status_code})"
    if isinstance(error, ValueError):
        return f"{repo} is not a valid hub id"
    if isinstance(error, OSError) and error.strerror:
        return error.strerror.lower()
    return "the hub can't be reached"
