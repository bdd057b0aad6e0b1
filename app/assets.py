"""The styles and ES modules in assets/, as parts of an HTML page.

An exported file may fetch nothing, and users have no bundler. So each module is put into the page
as a script of its own, after those that it imports. Only its `import` and `export` lines change.
"""

import json
import posixpath
import re
from graphlib import TopologicalSorter

from htpy import Element, Fragment, fragment, script, style
from markupsafe import Markup

from core.paths import ASSETS

_IMPORT = re.compile(r'^import (\{(?:\s*\w+,)*\s*\w*\s*\}) from "(\.[\w./]+)";', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:async function|function|class|const) (\w+))", re.MULTILINE)


def stylesheets(*paths: str) -> Fragment:
    return fragment[[style[Markup(_read(path))] for path in paths]]


def exports_of(path: str) -> str:
    """A JavaScript expression for what a module exports. It is undefined until that has run."""
    return f"(globalThis.editksumModules ??= {{}})[{json.dumps(path)}]"


def module_scripts(entry: str) -> list[Element]:
    """The scripts of a module and of all that it imports. Each runs once in a page."""
    imports: dict[str, list[str]] = {}
    waiting = [entry]
    while waiting:
        if (path := waiting.pop()) not in imports:
            imports[path] = [_beside(path, name) for _, name in _IMPORT.findall(_read(path))]
            waiting += imports[path]
    return [script[Markup(_as_script(path))] for path in TopologicalSorter(imports).static_order()]


def _as_script(path: str) -> str:
    """The module as a plain script. A browser's debugger shows its file's name and line numbers."""
    source = _read(path)
    names = ", ".join(name for _, name in _EXPORT.findall(source))
    body = _IMPORT.sub(lambda m: f"const {m[1]} = {exports_of(_beside(path, m[2]))};", source)
    body = _EXPORT.sub(r"\1", body)
    if other := re.search(r"^(import|export)\b.*", body, re.MULTILINE):
        raise ValueError(f"{path}: use named imports and exported declarations, not `{other[0]}`")
    run = f'(() => {{ "use strict"; {body}return {{ {names} }}; }})()'
    return f"{exports_of(path)} ??= {run};\n//# sourceURL=assets/{path}"


def _beside(path: str, relative: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(path), relative))


def _read(path: str) -> str:
    return (ASSETS / path).read_text(encoding="utf-8")
