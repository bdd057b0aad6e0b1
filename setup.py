"""Builds the wheel as one package, `editksum`, with `app`, `core` and their files inside it.

At the top level, those two names would lose to any `app.py` or `core/` beside a user's notebook.
For an editable install, tools/editable.py sees to that. All else is in pyproject.toml.
"""

import re
import shutil
from pathlib import Path

from setuptools import setup
from setuptools.command.build_py import build_py

OWN_IMPORT = re.compile(r"^(\s*from )(?=(?:app|core)[. ])", re.MULTILINE)
MAIN = "from editksum import _main\n\nraise SystemExit(_main())\n"  # for `python -m editksum`


class BuildOnePackage(build_py):
    def run(self) -> None:
        if self.editable_mode:
            return super().run()
        package = Path(self.build_lib) / "editksum"
        shutil.rmtree(package, ignore_errors=True)
        shutil.copytree("assets", package / "assets")
        for weights in Path("checkpoints").glob("*/*.safetensors"):
            if weights.stem in ("editksum", "critic"):
                shutil.copytree(weights.parent, package / weights.parent)
        modules = {path: path for name in ("app", "core") for path in Path(name).rglob("*.py")}
        modules[Path("editksum.py")] = Path("__init__.py")
        for source, target in modules.items():
            code = OWN_IMPORT.sub(r"\1editksum.", source.read_text(encoding="utf-8"))
            (package / target).parent.mkdir(parents=True, exist_ok=True)
            (package / target).write_text(code, encoding="utf-8")
        (package / "__main__.py").write_text(MAIN, encoding="utf-8")
        return None


setup(cmdclass={"build_py": BuildOnePackage})
