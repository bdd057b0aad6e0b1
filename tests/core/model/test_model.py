import json
import random
import shutil
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from trace_checks import assert_true_trace

from core.errors import InputError
from core.model.anchored.policy import order_by_votes
from core.model.backbone import plan_windows
from core.model.config import CONFIG_FILE, WEIGHTS_FILE
from core.model.decoding import fill_surest_first
from core.paths import CHECKPOINTS
from core.recent import forget_texts
from core.summarizers import catalogue
from core.summarizers.base import MAX_CHARACTERS, Settings
from core.text.alignment import anchor_words
from core.text.article import read_article
from core.text.words import count_words

SENTENCES = [
    "A storm tore the roof from the Marlow Bay lifeboat station on Tuesday night, leaving the town"
    " without a rescue boat for the first time in 90 years.",
    "The station's coxswain, Inès Oké, said repairs would take at least three months and cost"
    " about $400,000.",
    "Nobody was hurt when the roof came down shortly before midnight.",
    "Fishing crews have been told to stay within two miles of the harbour until a relief boat"
    " arrives from Port Ellery next week.",
    "The building was put up in 1934 with money raised by local herring merchants.",
    "Volunteers spent Wednesday morning carrying radios, ropes and survival suits to a hall.",
    "The council will discuss an emergency grant at its meeting on Friday.",
    "A bakery on Quay Street handed out free coffee and rolls to the helpers.",
    "Forecasters expect calmer weather along the whole coast by the weekend.",
]
ARTICLE = " ".join(SENTENCES)
KOREAN = (
    "가람시(시장 김누리)는 낡은 교량 다섯 곳을 점검하고 새 보행 다리를 연말까지 짓는다고 밝혔다."
    " 새 다리는 구도심과 강 건너 주택 단지를 이어 통학 시간을 절반으로 줄인다."
    " 시는 공사 기간에 임시 나룻배를 하루 여덟 차례 운항할 계획이다."
    " 주민 설명회는 다음 달 시청 강당에서 열린다."
)


@pytest.fixture(scope="module")
def news():
    return catalogue.load("en-news")


def run(model, text=ARTICLE, **given):
    trace = model.summarize(text, Settings(**given))
    assert_true_trace(trace)
    return trace


def words_of(step):
    return [token.text for token in step.tokens]


@pytest.mark.parametrize("name", catalogue.editors())
@pytest.mark.parametrize("start", ["keywords", "ranked", "shuffled", "random", "empty", "source"])
def test_every_model_gives_a_true_trace_from_every_start(name, start):
    config = catalogue.editors()[name]
    english = ARTICLE if config.design in ("plans", "rewriter") else SENTENCES[0]
    text = KOREAN if config.language == "ko" else english
    trace = run(catalogue.load(name), text, start=start)
    assert trace.model == name and trace.heads == config.heads
    assert trace.summary or start in {"empty", "random"}


@pytest.mark.parametrize("name", catalogue.editors())
def test_a_shipped_checkpoint_is_small_and_has_its_card_and_recipe(name):
    folder = CHECKPOINTS / name
    assert (folder / WEIGHTS_FILE).stat().st_size < 20e6
    assert (folder / "README.md").is_file() and (folder / "recipe.toml").is_file()


def test_the_summary_is_whole_sentences_in_the_article_s_spelling(news):
    trace = run(news)
    assert trace.summary.startswith("A storm tore the roof from the Marlow Bay lifeboat station")
    assert trace.summary.endswith(".") and trace.stop_reason == "unchanged"
    assert "Inès Oké, said" in run(news, keywords="coxswain Inès Oké repairs take months").summary


def test_an_anchored_editor_sorts_a_shuffled_draft_by_source_position(news):
    trace = run(news, start="shuffled", seed=3)
    assert trace.edit_counts()["moved"] > 5 and trace.summary == run(news).summary


def test_strays_are_deleted(news):
    own = run(news)
    strays = ["bakery", "zebra", "Forecasters"]
    trace = run(news, keywords=" ".join(words_of(own.steps[0]) + strays))
    assert not set(strays) & set(words_of(trace.steps[-1]))


def test_the_summary_is_built_on_the_words_given(news):
    typed = "building put 1934 money raised local herring merchants council discuss emergency grant"
    assert run(news, keywords=typed).summary == f"{SENTENCES[4]} {SENTENCES[6]}"


def test_length_top_n_and_threshold(news):
    assert count_words(run(news, words=20).summary) < 35 < count_words(run(news, words=70).summary)
    few, more = (run(news, top_n=n).keywords for n in (5, 12))
    assert len(few) == 5 and len(more) == 12 and all(keyword in more for keyword in few)
    cut = min(keyword.score for keyword in few) - 1e-4
    assert run(news, threshold=cut).keywords == few


def test_a_long_article_is_read_to_its_end(news):
    text = " ".join(SENTENCES[:6] * 40 + SENTENCES[6:7])
    trace = run(news, text, keywords="council discuss emergency grant meeting Friday")
    assert trace.summary == SENTENCES[6]


def test_a_run_resumes_from_any_draft(news):
    trace = run(news, start="ranked")
    resumed = news.summarize(ARTICLE, Settings(), trace.steps[1].tokens)
    assert resumed.summary == trace.summary


def test_threads_do_not_share_state(news):
    texts = [" ".join(SENTENCES[i:]) for i in range(4)]
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(lambda text: run(news, text).summary, texts))
    assert together == [run(news, text).summary for text in texts]


@pytest.mark.parametrize(
    "text",
    [
        ARTICLE.upper(),
        ARTICLE.replace(".", "").replace(",", ""),
        ARTICLE.replace(" ", "\u00a0").replace("storm", "<b>storm</b> 🌊"),
        "the " * 40,
        "(" + "an aside " * 20 + ")",
        "가나다 " * 40,
        "x" * 5000 + " 1 . " * 30,
    ],
)
def test_odd_text_gives_a_true_trace(news, text):
    assert run(news, text).steps


@pytest.mark.parametrize(
    ("text", "given", "message"),
    [
        (" \n", {}, "empty"),
        (SENTENCES[2], {}, "too short"),
        ("a " * MAX_CHARACTERS, {}, "limit is 100,000"),
        (ARTICLE * 14, {"start": "source"}, "starting draft"),
    ],
    ids=["empty", "short", "long", "long draft"],
)
def test_refusals(news, text, given, message, monkeypatch):
    monkeypatch.setattr(news.model, "read", lambda _: pytest.fail("the encoder ran first"))
    with pytest.raises(InputError, match=message):
        run(news, text, **given)


def test_a_broken_or_later_checkpoint_is_named(tmp_path):
    folder = shutil.copytree(CHECKPOINTS / "en-news", tmp_path / "mine")
    (folder / WEIGHTS_FILE).write_bytes(b"not weights")
    with pytest.raises(InputError, match="broken"):
        catalogue.load(str(folder))
    (folder / CONFIG_FILE).write_text(json.dumps({"format": 3}))
    with pytest.raises(InputError, match="later release"):
        catalogue.load(str(folder))


def test_the_lead_is_the_first_sentences():
    lead = catalogue.load("lead")
    assert lead.summarize(ARTICLE, Settings()).summary == " ".join(SENTENCES[:3])
    assert lead.summarize(ARTICLE, Settings(words=25)).summary == SENTENCES[0]
    with pytest.raises(InputError, match="edit"):
        lead.summarize(ARTICLE, Settings(top_n=3))


@settings(derandomize=True)
@given(st.integers(1, 30_000), st.integers(30, 510))
def test_windows_cover_the_text_and_overlap(length, limit):
    size, starts = plan_windows(length, limit)
    assert size <= limit and starts[0] == 0 and starts[-1] + size == length
    assert all(0 < b - a <= size - limit // 8 for a, b in zip(starts, starts[1:], strict=False))


@pytest.mark.parametrize("seed", range(20))
def test_votes_give_their_order_and_never_interleave_sentences(seed):
    rng = np.random.default_rng(seed)
    rank = rng.permutation(12)
    agreed = (rank - rank[:, None]).astype(float)
    assert rank[order_by_votes(agreed, rank // 4)].tolist() == list(range(12))
    noise = rng.normal(size=(12, 12))
    blocks = (rank // 4)[order_by_votes(noise - noise.T, rank // 4)]
    assert len(list(groupby(blocks))) == 3


def test_the_surest_placeholder_has_a_contested_word():
    probabilities = np.array([[0.6, 0.4], [0.9, 0.1]])
    for nearby, expected in ((3, ["new", "cuts"]), (0, ["cuts", "cuts"])):
        filled = fill_surest_first(probabilities.copy(), [], ["cuts", "new"], [None, None], nearby)
        assert [filled[0].text, filled[1].text] == expected


def test_a_typed_word_takes_its_best_unused_place_unless_its_company_says_otherwise():
    article, _ = read_article("The bridge fell. Workers mended the old bridge quickly.", "en")
    scores = np.linspace(1, 0, len(article))
    assert anchor_words(article, scores, "BRIDGE bridge bridge") == [
        ("bridge", 1),
        ("bridge", 8),
        ("bridge", None),
    ]
    typed = random.Random(0).sample(["workers", "mended", "bridge"], 3)
    assert ("bridge", 8) in anchor_words(article, scores, " ".join(typed))


def test_a_remembered_article_is_encoded_once_until_it_is_forgotten(monkeypatch):
    editor, reads = catalogue.load("en-news"), []
    fresh, read = editor.summarize(ARTICLE, Settings(words=20)), editor.model.read
    monkeypatch.setattr(editor.model, "read", lambda articles: reads.append(1) or read(articles))
    forget_texts()
    editor.summarize(ARTICLE, Settings(words=40), remember=True)
    assert editor.summarize(ARTICLE, Settings(words=20), remember=True).steps == fresh.steps
    assert len(reads) == 1
    forget_texts()
    editor.summarize(ARTICLE, Settings(), remember=True)
    assert len(reads) == 2
