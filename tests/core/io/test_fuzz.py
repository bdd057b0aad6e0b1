"""Whatever a file holds, a reader gives `InputError` or something that later stages can use."""

import gzip
import io
import json
import math
import zipfile
from contextlib import suppress
from dataclasses import asdict

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from test_corpus import FORMS, RECORDS
from test_stored import RUN, TRACE

from app.cli.inputs import advice
from app.player.svg import figure
from core.errors import InputError
from core.evaluation.differences import compare_runs
from core.inspection.history import histories, summary_spans
from core.inspection.runs import read_run, run_csv
from core.io.corpus import load_corpus
from core.io.trace_file import read_trace
from core.model.config import CONFIG_FILE, AnchoredConfig, read_config
from core.paths import CHECKPOINTS
from core.training.recipe import read_recipe
from core.training.seq2seq.data import read_examples

fuzz = settings(
    max_examples=150,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)

PAIR = {"orginal_text": "찻집이 문을 열었다.", "summary_text": "개업"}
AI_HUB = [
    {"documents": [{"id": 1, "text": [[{"sentence": "문을 열었다."}]], "abstractive": ["개업"]}]},
    {"data": [{"doc_id": "2", "summary_entire": [PAIR], "summary_section": [PAIR]}]},
    {"id": "3", "article_original": ["문을 열었다."], "abstractive": "개업"},
]
HOSTILE = [
    *map(json.dumps, [None, True, -1, 0, 2, 0.5, 1e308, 10**400, math.nan, -math.inf, [], {}]),
    *map(json.dumps, ["", "NaN", "\0", "\ud83d", "=1\n<b>", [None], {"\ud83d": 1}]),
    *("[" * depth + "]" * depth for depth in (300, 900, 100_000)),
    '{"data":' * 900 + "1" + "}" * 900,
    "1e999",
    "9" * 5000,
]
JUNK = st.sampled_from([b"", b"[" * 2000, b"9" * 5000, *(bytes([b]) for b in b'",;\t\n\r{}[]=\\')])


def places(value):
    """Each container with each of its keys. Of a list, the first two items stand for all."""
    keys = value if isinstance(value, dict) else range(len(value))[:2]
    for key in keys:
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


@st.composite
def spoilt_json(draw, text):
    """With one value left out, or replaced by a hostile one."""
    record, rng = json.loads(text), draw(st.randoms(use_true_random=True))
    holder, key = rng.choice(list(places(record)))
    holder[key] = "HOLE"
    if rng.random() < 0.1:
        del holder[key]
    return json.dumps(record).replace('"HOLE"', rng.choice(HOSTILE)).encode()


@st.composite
def spoilt_bytes(draw, clean):
    data = bytearray(clean)
    for _ in range(draw(st.integers(1, 3))):
        at = draw(st.integers(0, len(data)))
        junk = draw(JUNK | st.binary(max_size=3))
        data[at : at + draw(st.sampled_from([len(junk), 0, 2]))] = junk
    return bytes(data)


def spoilt(text):
    return spoilt_json(text) | spoilt_bytes(text.encode())


def zipped(method):
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        archive.writestr(zipfile.ZipInfo("법률.json"), json.dumps(AI_HUB), method)
    return stream.getvalue()


@pytest.fixture
def read(tmp_path):
    """Gives what the reader makes of a file, or None if it refuses with a printable line."""

    def read(reader, name, data):
        (tmp_path / name).write_bytes(data)
        try:
            return reader(tmp_path / name)
        except InputError as error:
            assert str(error).encode()
            return None

    return read


def read_corpus(path):
    return load_corpus(path, {}).rows


def check_rows(rows):
    for row in rows:
        assert json.dumps(asdict(row), ensure_ascii=False, allow_nan=False).encode()


def check_playable(trace):
    assert figure(trace).encode()
    json.dumps([each.model_dump() for each in histories(trace)], allow_nan=False)
    assert all(0 <= a <= b <= len(trace.summary) for a, b in summary_spans(trace).values())


@fuzz
@given(st.sampled_from(list(FORMS)), st.data())
def test_a_damaged_corpus(read, name, data):
    clean = FORMS[name].encode()
    clean = gzip.compress(clean, mtime=0) if name.endswith(".gz") else clean
    check_rows(read(read_corpus, name, data.draw(spoilt_bytes(clean))) or [])


@fuzz
@given(spoilt_json(json.dumps({"data": RECORDS})))
def test_a_hostile_corpus(read, data):
    check_rows(read(read_corpus, "a.json", data) or [])


@fuzz
@given(spoilt(TRACE.read_text("utf-8")))
def test_a_trace(read, data):
    if trace := read(read_trace, "a.json", data):
        check_playable(trace)
        assert read(read_trace, "again.json", trace.model_dump_json().encode())


@fuzz
@given(spoilt(RUN.read_text("utf-8")))
def test_a_saved_run(read, tmp_path, data):
    if run := read(read_run, "a.json", data):
        run.save(tmp_path / "again.json", force=True)
        assert run_csv(read_run(tmp_path / "again.json")) == run_csv(run)
        for trace in filter(None, (row.trace for row in run.rows)):
            check_playable(trace)
        with suppress(InputError):
            pairs = compare_runs(run.rows[:1], read_run(RUN).rows).pairs
            json.dumps([pair.model_dump() for pair in pairs], allow_nan=False)


@fuzz
@given(spoilt(json.dumps(AI_HUB)))
def test_an_ai_hub_file(read, data):
    for rows in (
        read(lambda path: read_examples(str(path), {}, advice, print), "a.json", data) or []
    ):
        check_rows(rows)


@fuzz
@given(st.sampled_from([zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA]), st.data())
def test_an_archive(read, method, data):
    archive = data.draw(spoilt_bytes(zipped(method)))
    for rows in (
        read(lambda path: read_examples(str(path), {}, advice, print), "a.zip", archive) or []
    ):
        check_rows(rows)


@fuzz
@given(spoilt_bytes((CHECKPOINTS / "en-news" / "recipe.toml").read_bytes()))
def test_a_recipe(read, data):
    if recipe := read(read_recipe, "recipe.toml", data):
        assert recipe.model_dump_json()


@fuzz
@given(spoilt(AnchoredConfig().model_dump_json()))
def test_a_checkpoints_config(read, data):
    if config := read(lambda path: read_config(path.parent), CONFIG_FILE, data):
        assert config.aim(100) >= 1
