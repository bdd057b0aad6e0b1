"""`python -m tools.outside_text`: how many summaries hold text from outside their article.

It reads the cases, saved pages and PDFs beside the corpora, and prints some pages with Chromium.
"""

import gzip
import json
import os
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import typer

import editksum
from core.editing.trace import Trace
from core.io.articles import read_article
from core.paths import ROOT
from core.text.body import read_body
from core.text.boilerplate import Boilerplate
from core.text.genre import detect_genre
from core.text.words import is_korean
from tools.browser import chromium

UNPRINTED = ("076f4f33", "0d461229")  # Chromium does not finish printing them
KNOWN = 0.75  # of a sentence's trigrams, for it to be the article's

Case = dict[str, Any]


def cases(path: Path) -> list[Case]:
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def trigrams(text: str) -> set[tuple[str, ...]]:
    words = re.findall(r"\w+", text.lower())
    return set(zip(words, words[1:], words[2:], strict=False))


def fault(trace: Trace, case: Case) -> str | None:
    """By the case's patterns or, for a page, the first sentence used that its true text lacks."""
    if "never" in case:
        right = re.search(case["must"], trace.summary)
        return None if right and not re.search(case["never"], trace.summary) else trace.summary
    body = read_body(trace.text, [Boilerplate(**piece.model_dump()) for piece in trace.set_aside])
    used, true = {token.start for token in trace.steps[-1].tokens}, trigrams(case["text"])
    for sentence, text in zip(body.sentences, body.sentence_texts(), strict=True):
        own = trigrams(text)
        if any(body.spans[i][0] in used for i in sentence) and len(own & true) < KNOWN * len(own):
            return text
    return None


def printed(pages: list[tuple[Path, Case]], folder: Path) -> Iterator[tuple[Path, Case]]:
    """Offline and without scripts, with the browser's headers and footers."""
    with chromium() as browser:
        context = browser.new_context(offline=True, java_script_enabled=False)
        context.route("**/*", lambda route: route.abort())
        for saved, case in pages:
            if not (path := folder / f"{case['id']}.pdf").exists():
                with context.new_page() as page:
                    page.set_content(gzip.decompress(saved.read_bytes()).decode(), timeout=0)
                    margin: Any = dict.fromkeys(["top", "bottom", "left", "right"], "1cm")
                    page.pdf(path=path, display_header_footer=True, margin=margin)
            yield path, case


def main(model: str | None = None, prints: int = 12, keep_prints: Path | None = None) -> None:
    """MODEL is for English, in place of the default. KEEP_PRINTS is a folder for the PDFs."""
    data = Path(os.environ.get("EDITKSUM_DATA", ROOT.parent / "shared" / "data"))
    if not (data / "pages").exists():
        raise SystemExit(f"Skipped: there are no saved pages in {data}.")
    files, bodies = data.parent / "cases" / "files", cases(data / "pages" / "bodies.jsonl")
    pages = [(data / "pages" / f"{body['id']}.html.gz", body) for body in bodies]
    with tempfile.TemporaryDirectory() as scratch:
        chosen = [pair for pair in pages if pair[1]["id"] not in UNPRINTED][:prints]
        copies = printed(chosen, keep_prints or Path(scratch))
        groups: dict[str, list[tuple[Any, Case]]] = {
            "cases": [(None, c) for c in cases(files.parent / "not_the_article.jsonl")],
            "files": [(files / c["file"], c) for c in cases(files / "expected.jsonl")],
            "PDFs": [(data / "pdfs" / c["file"], c) for c in cases(data / "pdfs/expected.jsonl")],
            "saved pages": pages,
            "printed pages": list(copies),
        }
        for group, inputs in groups.items():
            passed = 0
            for path, case in inputs:
                name, text = case.get("id") or case["file"], case.get("text", "")
                text = read_article(path, print) if path else text
                trace = editksum.summarize(text, None if is_korean(text) else model)
                if wrong := fault(trace, case):
                    print(f"  {name} fails: {wrong[:200]}")
                if detect_genre(trace.text) == "opinion":
                    print(f"  {name} is noted as an opinion piece")
                passed += not wrong
            print(f"{group}: {passed} of {len(inputs)} pass", flush=True)


if __name__ == "__main__":
    typer.run(main)
