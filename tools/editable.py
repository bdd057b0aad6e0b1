"""What `import editksum` finds after `make install`. It runs the checkout's `editksum.py`.

A user's own `app.py` or `core/` would be imported in place of the checkout's. Where there is one,
the checkout's are imported as `editksum.app` and `editksum.core`, which are their names in a wheel.
"""

import builtins
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any

_ROOT = Path(__file__).parents[1]
_PACKAGES = ("app", "core")


def _import(name: str, *arguments: Any, **options: Any) -> ModuleType:
    own = name.partition(".")[0] in _PACKAGES
    return builtins.__import__(f"editksum.{name}" if own else name, *arguments, **options)


_BUILTINS = vars(builtins) | {"__import__": _import}


class _Loader(SourceFileLoader):
    """Gives each of the checkout's modules the `_import` above for its own import statements."""

    @classmethod
    def find_spec(cls, name: str, path: Sequence[str] | None, *_: object) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name.startswith("editksum.") else None
        if spec and spec.origin:
            spec.loader = cls(name, spec.origin)
        return spec

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__builtins__"] = _BUILTINS
        super().exec_module(module)


if any(map(PathFinder.find_spec, _PACKAGES)):  # The checkout itself is not on `sys.path` here.
    globals().update(__path__=[str(_ROOT)], __builtins__=_BUILTINS)
    sys.meta_path.insert(0, _Loader)
exec(compile((_ROOT / "editksum.py").read_bytes(), _ROOT / "editksum.py", "exec"))
