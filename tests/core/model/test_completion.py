"""The rule that finishes an anchored model's sentences, and says that it did."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from test_model import ARTICLE, KOREAN
from trace_checks import assert_true_trace

from core.editing.draft import contents_of, start_draft
from core.editing.loop import Edit, Refinement
from core.editing.trace import Trace, record_steps
from core.model.anchored.completion import complete
from core.text.article import read_article, sources
from core.text.detokenize import detokenize


def finished(article, positions):
    start = Edit("start", 0, start_draft(article.copies(positions)))
    run = complete(article, Refinement([start], "unchanged", 1, []))
    return run, Trace(
        model="rule",
        text=article.text,
        steps=record_steps(run.history, article.span.tolist()),
        summary=detokenize(article, contents_of(run.draft)),
    )


def test_a_korean_sentence_gets_its_subject_and_its_final_verb():
    text = "가람시는 새 보행 다리를 연말까지 짓는다고 12일 밝혔다. 공사는 다음 달에 시작한다."
    _, trace = finished(read_article(text, "ko")[0], [1, 2, 3, 4, 5, 9, 10, 11, 12, 13])
    assert trace.summary == text.replace("12일 ", "")
    added = [token.text for token in trace.steps[-1].tokens if token.id in trace.edited_by_rule()]
    assert added == ["가람시는", "밝혔다", "."]


@pytest.mark.parametrize(("text", "language"), [(ARTICLE, "en"), (KOREAN, "ko")], ids=["en", "ko"])
@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.randoms(use_true_random=False))
def test_any_draft_ends_as_whole_sentences_which_are_then_left_alone(text, language, rng):
    article, _ = read_article(text, language)
    run, trace = finished(article, rng.sample(range(len(article)), len(article) // 2))
    assert_true_trace(trace)
    assert all(step.by_rule for step in trace.steps[1:])
    positions = sources(contents_of(run.draft))
    assert (article.closure(article.mask(positions)) == article.mask(positions)).all()
    assert len(finished(article, positions)[1].steps) == 1
