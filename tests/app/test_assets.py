"""How ES modules are put into a page."""

import re

import htpy as h
import pytest

from app import assets

MODULES = {
    "shared/count.js": "let n = 0;\nexport const next = () => ++n;\n",
    "tab/left.js": 'import { next } from "../shared/count.js";\nexport const n = next();\n',
    "tab/main.js": 'import {\n  next,\n} from "../shared/count.js";\n'
    'import { n } from "./left.js";\nexport async function both() {\n  return [n, next()];\n}\n',
}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    for name, source in MODULES.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(source)
    monkeypatch.setattr(assets, "ASSETS", tmp_path)
    return tmp_path


def test_a_module_runs_once_after_its_imports_and_keeps_its_own_names(folder, new_page):
    page = new_page()
    parts = [assets.module_scripts(name) for name in ("tab/main.js", "tab/left.js")]
    page.set_content(str(h.html[parts]))
    assert page.evaluate(f"{assets.exports_of('tab/main.js')}.both()") == [1, 2]
    assert page.evaluate("typeof next") == "undefined"


@pytest.mark.parametrize(
    "line", ["export default 1;", "export let n;", 'import { n as m } from "./left.js";']
)
def test_another_form_of_import_or_export_is_refused_by_name(folder, line):
    (folder / "tab/main.js").write_text(line)
    with pytest.raises(ValueError, match=f"tab/main.js: .*{re.escape(line)}"):
        assets.module_scripts("tab/main.js")


def test_every_script_is_reached_from_the_page():
    from app.server.page import build_page

    heads = "".join(getattr(block, "head", None) or "" for block in build_page().blocks.values())
    scripts = {path.relative_to(assets.ASSETS).as_posix() for path in assets.ASSETS.rglob("*.js")}
    assert set(re.findall(r"sourceURL=assets/([\w/]+\.js)", heads)) == scripts
