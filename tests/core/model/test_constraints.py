import random
import re

import pytest
from test_model import ARTICLE, run
from test_rewriter import judged_by
from trace_checks import assert_true_trace

from core.errors import InputError
from core.summarizers import catalogue
from core.summarizers.base import Settings
from core.summarizers.editor import CUT_BY_RULE
from core.text.words import count_words


@pytest.fixture(scope="module")
def rewriter():
    return catalogue.load("en-rewrite")


def words(text):
    return re.findall(r"\w+", text.lower())


@pytest.mark.parametrize("seed", range(8))
def test_a_pinned_word_is_in_the_summary_and_a_banned_one_is_not(rewriter, seed):
    rng = random.Random(seed)
    pin, ban = rng.sample(sorted(set(words(ARTICLE)) - {"s"}), 2)
    start = rng.choice(["keywords", "keywords", "shuffled", "empty"])
    trace = run(rewriter, pin=pin.upper(), ban=ban, start=start, check=seed % 4 > 0, words=30)
    assert pin in words(trace.summary) and ban not in words(trace.summary)
    assert all(set(trace.pinned) <= {token.id for token in step.tokens} for step in trace.steps)
    assert trace.pinned


def test_a_pin_brings_in_its_sentence_and_the_length_still_works(rewriter):
    short, long = (run(rewriter, pin="herring, merchants", words=n) for n in (10, 70))
    assert short.summary.endswith("herring merchants.") and len(short.checks) == 1
    assert "herring merchants" in long.summary
    assert count_words(long.summary) > 3 * count_words(short.summary)


def test_the_deletion_of_a_banned_word_is_not_the_model_s(rewriter, monkeypatch):
    judged_by(monkeypatch, rewriter, lambda _: 1)
    trace = run(rewriter, ban="storm", words=25)
    [storm] = [token.id for token in trace.steps[0].tokens if token.text == "storm"]
    assert [c.by_rule for step in trace.steps for c in step.changes if c.id == storm] == [True]


def test_a_sentence_that_needs_a_banned_word_gives_way_to_another(rewriter, monkeypatch):
    judged_by(monkeypatch, rewriter, lambda draft: "tore" not in draft)
    trace = run(rewriter, ban="storm", words=25)
    assert not {"storm", "tore"} & set(words(trace.summary)) and CUT_BY_RULE not in trace.notes


def test_where_no_other_sentence_will_do_a_rule_cuts_the_word_and_says_so(rewriter, monkeypatch):
    judged_by(monkeypatch, rewriter, lambda _: 0)
    trace = rewriter.summarize("The old wall gave way on Monday.", Settings(ban="old", words=9))
    assert_true_trace(trace)
    assert trace.summary == "The wall gave way on Monday." and CUT_BY_RULE in trace.notes


@pytest.mark.parametrize(
    ("model", "settings", "message"),
    [
        ("en-rewrite", {"pin": "walrus"}, "no such word"),
        ("en-rewrite", {"pin": "Storm", "ban": "storm"}, "both pinned and banned"),
        ("en-news", {"ban": "storm"}, "Only a rewriter"),
        ("lead", {"pin": "storm"}, '"pin" does not apply'),
    ],
)
def test_a_constraint_that_cannot_be_met_is_refused(model, settings, message):
    with pytest.raises(InputError, match=message):
        catalogue.load(model).summarize(ARTICLE, Settings(**settings))
