"""The folder that `train` writes. Its weights record their recipe, so no other replaces them."""

import hashlib
import json
import tomllib
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from safetensors import SafetensorError, safe_open
from safetensors.numpy import load, save

from core.io.files import read_text
from core.io.whole import check_writable, make_folder, write_whole

RECIPE_FILE = "recipe.toml"
_WEIGHTS = ".safetensors"
_BESIDE = ("config.json", "vocabulary.txt")  # Both are ours if the config is.


class CheckpointFolder:
    def __init__(self, recipe_file: Path, out: Path | None, force: bool) -> None:
        """Makes `out`, by default the recipe's folder, and refuses it if it holds other work."""
        self.path = make_folder(out or recipe_file.parent)
        self.recipe, self.loss = _digest(recipe_file), None if force else self._loss
        is_own_copy = (self.path / RECIPE_FILE).resolve() == recipe_file.resolve()
        self.copy = {} if is_own_copy else {RECIPE_FILE: recipe_file.read_bytes()}
        for name in [*(f.name for f in self.path.glob(f"*{_WEIGHTS}")), *_BESIDE, *self.copy]:
            check_writable(self.path / name, self.loss)

    def write(self, files: Mapping[str, bytes]) -> None:
        """Write a checkpoint's files, given by name, with a copy of the recipe."""
        marked = {
            name: save(load(data), {"recipe": self.recipe}) if name.endswith(_WEIGHTS) else data
            for name, data in {**files, **self.copy}.items()
        }
        write_whole({self.path / name: data for name, data in marked.items()}, self.loss)

    def _loss(self, path: Path) -> str | None:
        with suppress(ValueError, OSError, SafetensorError):
            if path.suffix == _WEIGHTS:
                with safe_open(path, "numpy") as weights:
                    recipe = (weights.metadata() or {}).get("recipe")
                # Unmarked weights go by the copy beside them, unless that is the recipe in use,
                # which may have been edited since.
                if (recipe or self.copy and _digest(self.path / RECIPE_FILE)) == self.recipe:
                    return None
            elif path.name == RECIPE_FILE:
                if _digest(path) == self.recipe:
                    return None
            elif (
                '"backbone"' in (text := read_text(path.with_name("config.json")))
                and '"format"' in text
            ):
                return None
        return "it is not known to come from this recipe"


def _digest(recipe_file: Path) -> str:
    """A hash of the recipe's settings, which its comments don't change."""
    settings = json.dumps(tomllib.loads(read_text(recipe_file)), sort_keys=True, default=str)
    return hashlib.sha256(settings.encode()).hexdigest()
