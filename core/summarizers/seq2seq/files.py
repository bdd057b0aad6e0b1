"""Finds or downloads a seq2seq model's files. It imports no torch, so that it can fail fast."""

import json
import os
import re
import time
from collections.abc import Collection
from contextlib import suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import huggingface_hub
from huggingface_hub import constants  # a lazy submodule, which the line above leaves out

from core.errors import InputError, ModelUnavailable
from core.hub import HUB_ERRORS, hub_files, hub_problem, watched
from core.io.files import read_text
from core.summarizers.seq2seq.names import KOBART, NAMED, setting_of, source_of

_HUB_ID = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)
RETRY_AFTER = 300  # seconds for which a failed download is not tried again

ADAPTER_CONFIG = "adapter_config.json"
ADAPTER_WEIGHTS = "adapter_model.safetensors"
WEIGHTS = "model.safetensors"
_VOCABULARIES = ["tokenizer.json", "vocab.json", "spiece.model", "sentencepiece.bpe.model"]
TOKENIZER_FILES = [
    *_VOCABULARIES,
    *"tokenizer_config.json special_tokens_map.json added_tokens.json merges.txt".split(),
]
_WANTED = ["*.json", "*.safetensors", "*.txt", "*.model"]  # never code or a pickle
_NEEDS = {  # each with the files that meet it
    "config.json": ["config.json"],
    "weights in safetensors format": [WEIGHTS, f"{WEIGHTS}.index.json"],
    "tokenizer.json": _VOCABULARIES,
}

_failures: dict[str, tuple[float, str]] = {}


class ModelFiles(NamedTuple):
    base: Path
    adapter: Path | None = None


def find_model(name: str) -> ModelFiles:
    """The folders of a name, a folder or a hub id, downloaded if need be."""
    source = source_of(name)
    if name not in NAMED and not (Path(source).is_dir() or is_hub_id(source)):
        raise InputError(
            f'There is no model "{name}". Give a name from `editksum models`, a folder, '
            "or a hub id such as owner/name."
        )
    folder = _folder(source, name, _remedy(name))
    if not (folder / ADAPTER_CONFIG).is_file():
        return ModelFiles(folder)
    base = _base_of(folder)
    remedy = _remedy("kobart-base" if base == source_of("kobart-base") else base)
    return ModelFiles(_folder(base, f"{base}, the base model of {name},", remedy), folder)


def is_hub_id(typed: str) -> bool:
    """Whether it has the form owner/name, and is no mistyped path such as `checkpoints/typo`."""
    return bool(_HUB_ID.fullmatch(typed)) and not Path(typed).parent.is_dir()


def _remedy(name: str) -> str:
    if os.environ.get("SPACE_ID"):  # its visitors can neither run a command nor change a setting
        return "Only this Space's owner can add it."
    if name not in NAMED or NAMED[name].language == "any":
        return "Check the name and the connection to huggingface.co, or give a model's folder."
    setting, source = setting_of(name), source_of(name)
    if source != NAMED[name].default_source:
        return f"Correct or unset {setting}."
    step = "Connect to huggingface.co" if _HUB_ID.fullmatch(source) else "Run `make kobart`"
    return f"{step}, or set {setting} to a folder or hub id that has the model."


def _base_of(adapter: Path) -> str:
    try:
        base = json.loads(read_text(adapter / ADAPTER_CONFIG))["base_model_name_or_path"]
    except (ValueError, KeyError, TypeError):
        base = None
    if not isinstance(base, str) or not base:
        raise InputError(f"{adapter / ADAPTER_CONFIG} does not name a base model.")
    # If the user keeps KoBART in a folder, its adapters use that copy too.
    copy = source_of("kobart-base")
    return copy if base == KOBART and Path(copy).is_dir() else base


def _folder(source: str, label: str, remedy: str) -> Path:
    folder = Path(source)
    if folder.is_dir():
        if lack := _lack([file.name for file in folder.iterdir()]):
            raise ModelUnavailable(f"{label} can't be loaded: its folder has no {lack}.", remedy)
        return folder.resolve()
    if not _HUB_ID.fullmatch(source):
        raise ModelUnavailable(f"{label} is missing: its folder does not exist.", remedy)
    spare = _spare_cache()
    for place in [None, spare] if spare else [None]:
        with suppress(OSError, ValueError):
            cached = _snapshot(source, place, local_files_only=True)
            if not _lack([file.name for file in cached.iterdir()]):
                return cached
    when, why = _failures.get(source, (-float("inf"), ""))
    if time.monotonic() - when > RETRY_AFTER:
        try:
            if not (lack := _lack(hub_files(source))):
                return _snapshot(source, spare, local_files_only=False)
            why = f"{source} has no {lack}"
        except HUB_ERRORS as error:
            why = hub_problem(source, error)
        _failures[source] = time.monotonic(), why
    raise ModelUnavailable(f"{label} can't be downloaded: {why}.", remedy)


def _lack(files: Collection[str]) -> str | None:
    """The first thing that a model with these files lacks, if any."""
    needs = {ADAPTER_WEIGHTS: [ADAPTER_WEIGHTS]} if ADAPTER_CONFIG in files else _NEEDS
    return next((need for need, names in needs.items() if set(names).isdisjoint(files)), None)


def _snapshot(repo: str, cache_dir: str | None, local_files_only: bool) -> Path:
    with watched(repo) as bar:
        path = huggingface_hub.snapshot_download(
            repo,
            cache_dir=cache_dir,
            allow_patterns=_WANTED,
            ignore_patterns="*/*",
            local_files_only=local_files_only,
            tqdm_class=bar,
        )
    return Path(path).resolve()


def _spare_cache() -> str | None:
    """Where to download to if the hub's cache is read-only, as a Space's preloaded one is."""
    usual = Path(constants.HF_HUB_CACHE).absolute()
    nearest = next(filter(os.path.exists, [usual, *usual.parents]))
    return None if os.access(nearest, os.W_OK) else _temporary_cache().name


@cache
def _temporary_cache() -> TemporaryDirectory[str]:
    """A folder for downloads, which is deleted when the process ends."""
    folder = TemporaryDirectory(prefix="editksum-models-")
    os.environ.setdefault("HF_XET_CACHE", str(Path(folder.name, "xet")))  # for large files' chunks
    return folder
