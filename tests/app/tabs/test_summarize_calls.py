"""The Summarize tab's calls, without a browser."""

import pytest

from app.tabs.summarize.calls import run_article
from app.tabs.summarize.examples import EXAMPLES
from app.tabs.words import pickable_words
from core.editing.trace import Trace

PAGE = f"<nav>Home News</nav><p>{EXAMPLES[2].text}</p>".replace("painting", "paint-\ning")


def test_the_words_that_may_be_pinned_are_those_that_the_model_read():
    shown = run_article({"text": PAGE})
    read, words = shown["trace"].text, shown["words"]
    assert [read[word["start"] : word["end"]] for word in words] == [w["text"] for w in words]
    assert "Home" not in [word["text"] for word in words]
    last = next(word["text"] for word in reversed(words) if word["text"].isalpha())
    assert last in run_article({"text": PAGE, "pin": last, "words": 10})["trace"].summary


@pytest.mark.parametrize(
    ("heads", "words"), [("rewriter", "도서관 문 닫는다 ."), ("anchored", "도서관이 문을 닫는다 .")]
)
def test_a_korean_rewriters_words_come_without_their_tails(heads, words):
    trace = Trace(model="any", text="도서관이 문을 닫는다.", summary="", heads=heads)
    assert [word["text"] for word in pickable_words(trace)] == words.split()
