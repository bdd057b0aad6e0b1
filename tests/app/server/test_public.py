"""What a public server offers, refuses and keeps, as its clients see it."""

import re
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import datetime, timedelta
from pathlib import Path

import gradio as gr
import httpx
import pytest
from gradio import route_utils

from app.server import models, page, queues, sessions
from app.tabs.compare import corpus
from app.tabs.inspect import calls
from app.tabs.summarize.examples import EXAMPLES
from core.editing.oracle import MAX_WORDS
from core.errors import InputError
from core.evaluation.comparison import Comparison
from core.inspection.runs import MAX_RUN_BYTES
from core.io.corpus import MAX_ROWS
from core.io.files import MAX_FILE_BYTES, MEGABYTE
from core.metrics.scorer import MAX_SUMMARY_CHARACTERS, scorer_for
from core.metrics.settings import MAX_NGRAM, MAX_PHRASES
from core.model.decoding import MAX_DRAFT
from core.paths import CHECKPOINTS, ROOT
from core.recent import forget_texts
from core.summarizers.base import MAX_CHARACTERS, MAX_SUMMARY_WORDS
from tools.benchmark.client import Refused, Visitor

ARTICLE = " ".join(EXAMPLES[1].text.split()[:50])


@pytest.fixture
def visitor(server):
    return Visitor(server)


@pytest.mark.parametrize("name", [str(CHECKPOINTS / "en-news"), "../checkpoints/en-news", "a/b"])
def test_a_visitor_cannot_name_a_path_or_a_hub_id(visitor, name):
    with pytest.raises(Refused, match="has no model"):
        visitor.call("compare", ARTICLE, name, "")
    answer = visitor.ask(
        "inspect", "inspect_article", row={"text": ARTICLE}, model=name, start="ranked"
    )
    assert "has no model" in answer["error"]


def test_the_operators_list_holds_on_every_tab_and_route(visitor, monkeypatch):
    monkeypatch.setenv(models.SETTING, "ko-base, kobart-base")
    assert visitor.ask("inspect", "opening")["value"]["models"] == ["ko-base"]
    for name in ("", "lead"):
        asked = {"row": {"text": ARTICLE}, "model": name, "start": "ranked"}
        assert "has no model" in visitor.ask("inspect", "inspect_article", **asked)["error"]
    lesson = visitor.ask("learn", "try_lesson", lesson="parallel", given={"text": ARTICLE})
    assert "has no model" in lesson["error"]
    for refused in (
        lambda: visitor.summarize(ARTICLE),
        lambda: visitor.call("summarize", ARTICLE),
        lambda: visitor.call("compare", ARTICLE, "bart", ""),
        lambda: visitor.call("compare", ARTICLE, "", ""),
    ):
        with pytest.raises(Refused, match="ko-base"):
            refused()

    opening = visitor.ask("compare", "opening")["value"]
    assert opening["offered"] == {"ko": ["ko-base", "kobart-base"], "en": []}
    asked = {"article": ARTICLE, "own": "A dam.", "choices": {"models_en": ["lead"]}}
    card = visitor.ask("compare", "fill_card", **asked, model="lead")["value"]
    assert card["unavailable"] == "This server has no such model."


def test_a_mistyped_list_stops_the_server_from_starting(monkeypatch):
    monkeypatch.setenv(models.SETTING, "en-news,en-nws")
    with pytest.raises(InputError, match="EDITKSUM_MODELS names en-nws"):
        page.build_page()


def test_bad_input_is_refused_without_a_place_in_a_queue(visitor, monkeypatch):
    for queue in (queues.ARTICLES, queues.SCORES, queues.CORPORA):
        monkeypatch.setattr(queue, "_slots", threading.Semaphore(0))
    long = "a" * (MAX_CHARACTERS + 1)
    for route, arguments, cause in [
        ("summarize", [long], "the limit is 100,000"),
        ("score", [ARTICLE, long, ""], "the limit is 20,000"),
        ("compare", [long, "lead", ""], "the limit is 100,000"),
        ("summarize", [ARTICLE], "queue is full"),
        ("score", [ARTICLE, ARTICLE, ""], "queue is full"),
        ("compare", [ARTICLE, "lead", ""], "queue is full"),
    ]:
        with pytest.raises(Refused, match=cause):
            visitor.call(route, *arguments)
    with pytest.raises(Refused, match="queue is full"):
        visitor.summarize(ARTICLE)
    with pytest.raises(Refused, match="queue is full"):
        list(visitor.run_corpus([ARTICLE]))
    lesson = visitor.ask("learn", "try_lesson", lesson="actions", given={"draft": "a"})
    assert "queue is full" in lesson["error"]
    for text, cause in [(long, "the limit is 100,000"), (ARTICLE, "queue is full")]:
        answer = visitor.ask("inspect", "inspect_article", row={"text": text}, model="lead")
        assert cause in answer["error"]


def test_an_oversized_request_is_refused(server):
    chunks = (b" " * MEGABYTE for _ in range(page.MAX_REQUEST_BYTES // MEGABYTE + 1))
    headers = {"content-type": "application/json"}
    answer = httpx.post(f"{server}gradio_api/call/summarize", content=chunks, headers=headers)
    assert answer.status_code == 413


def test_visitors_get_their_own_results_while_a_corpus_row_is_stuck(server, monkeypatch):
    stuck, go = threading.Event(), threading.Event()
    entry = Comparison.entry

    def held_entry(*given):
        stuck.set()
        go.wait(120)
        return entry(*given)

    monkeypatch.setattr(Comparison, "entry", held_entry)
    texts = [f"{ARTICLE} Visitor {number} was here." for number in range(4)]
    with ThreadPoolExecutor(5) as pool, closing(Visitor(server).run_corpus([ARTICLE])) as run:
        progress = pool.submit(list, run)
        try:
            assert stuck.wait(60)
            traces = list(pool.map(lambda text: Visitor(server).summarize(text), texts))
            assert not progress.done()
        finally:
            go.set()
        assert progress.result()[-1] == 1
    assert [trace.text for trace in traces] == texts


def test_what_a_visitor_sent_is_dropped_within_a_minute_and_they_can_go_on(served, visitor):
    def held(minutes):
        sessions.forget_sessions(served, datetime.now() + timedelta(minutes=minutes))
        known = {*served.state_holder.session_data, *served._queue.pending_messages_per_session}
        return visitor.session in known

    assert not any(isinstance(part, gr.State) for part in served.blocks.values())
    visitor.summarize(ARTICLE)
    visitor.call("summarize", ARTICLE)
    assert visitor.http.get(f"gradio_api/deep_link?session_hash={visitor.session}").is_error
    deadline = time.monotonic() + 30  # Gradio lets go of an event just after it has answered.
    while served._queue.event_ids_to_events and time.monotonic() < deadline:
        time.sleep(0.05)
    assert held(0)
    assert not held(1)
    assert visitor.summarize(ARTICLE).text == ARTICLE
    assert visitor.call("score", ARTICLE, "A dam.", "")["words"] == 2


def test_a_visitor_who_stays_does_not_grow_their_session(served, visitor):
    sizes = []
    for _ in range(2):
        visitor.call("score", ARTICLE, "A dam.", "")
        visitor.ask("compare", "opening")
        session = served.state_holder.session_data[visitor.session]
        sizes.append((len(session.blocks_config.blocks), len(session.config_values)))
    assert sizes[0] == sizes[1]


def test_the_metrics_forget_their_texts():
    scorer = scorer_for(ARTICLE)
    assert scorer_for(ARTICLE) is scorer
    forget_texts()
    assert scorer_for(ARTICLE) is not scorer


def test_an_upload_is_deleted_in_time(served, visitor):
    sent = visitor.http.post("gradio_api/upload", files={"files": ("mine.txt", ARTICLE)})
    file = Path(sent.json()[0])
    assert file.read_text(encoding="utf-8") == ARTICLE
    assert sum(served.delete_cache) == 600
    route_utils.delete_files_created_by_app(served, age=0)
    assert not file.exists()


def test_the_docs_state_the_limits_in_force():
    text = (ROOT / "docs" / "formats.md").read_text(encoding="utf-8").partition("## Limits")[2]
    stated = dict(re.findall(r"^\| (.+?) \| (.+) \|$", text, re.MULTILINE))
    for what, limit in {
        "article": MAX_CHARACTERS,
        "corpus or trace file": MAX_ROWS,
        "saved run": MAX_RUN_BYTES // MEGABYTE,
        "summary to score": MAX_SUMMARY_CHARACTERS,
        "`--words`, `--top-n`": MAX_SUMMARY_WORDS,
        "`--phrases`": MAX_PHRASES,
        "`--ngrams`": MAX_NGRAM,
        "starting draft": MAX_DRAFT,
        "`oracle`": MAX_WORDS,
        "upload": MAX_FILE_BYTES // MEGABYTE,
        "any request": page.MAX_REQUEST_BYTES // MEGABYTE,
        "corpus in the Compare tab": corpus.MAX_ARTICLES,
        "corpus in the Inspect tab": calls.MAX_ARTICLES,
        "each [queue](deploying.md#queues)": queues.CAPACITY,
        "sessions": page.MAX_SESSIONS,
    }.items():
        assert f"{limit:,}" in re.findall(r"\d[\d,]*\d|\d", stated[what]), what


def test_gradio_s_scripts_are_the_same_compressed_or_not(visitor):
    file = max(Path(route_utils.BUILD_PATH_LIB).glob("*.js"), key=lambda each: each.stat().st_size)
    for accepted, encoding in [("gzip, br", "gzip"), ("identity", None)]:
        answer = visitor.http.get(f"assets/{file.name}", headers={"Accept-Encoding": accepted})
        assert answer.headers.get("Content-Encoding") == encoding
        assert (
            answer.content == file.read_bytes() and "immutable" in answer.headers["Cache-Control"]
        )
    assert visitor.http.get("assets/missing.js").status_code == 404
