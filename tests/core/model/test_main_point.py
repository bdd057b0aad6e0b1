"""The default models on texts whose main point is not where a summariser first looks."""

import json
import re

import pytest

import editksum
from core.paths import ROOT

FILE = ROOT.parent / "shared" / "cases" / "main_point.jsonl"
CASES = list(map(json.loads, FILE.read_text("utf-8").splitlines())) if FILE.exists() else []


@pytest.mark.skipif(not CASES, reason="../shared/cases is absent")
@pytest.mark.parametrize("case", CASES, ids=[case["id"] for case in CASES])
def test_the_summary_holds_the_main_point(case):
    summary = editksum.summarize(case["text"]).summary
    assert re.search(case["must"], summary) and not re.search(case["never"], summary), summary
