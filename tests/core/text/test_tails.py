import unicodedata

import numpy as np
import pytest

from core.editing.draft import TAIL
from core.text.article import read_article
from core.text.detokenize import detokenize
from core.text.language import WORDING
from core.text.tails import split_article, split_like

KOREAN = WORDING["ko"]
TEXT = (
    "가람시(시장 김누리)는 낡은 교량을 점검하고 예산을 5%로 늘린다고 밝혔다."
    " 김 시장은 “공사는 곧 끝난다”고 말했다. 이 다리는 통학로이다."
)


def shown(tokens):
    return unicodedata.normalize("NFC", " ".join(tokens).replace(TAIL, "-"))


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_an_eojeol_is_a_head_and_a_tail_and_spells_its_text_again(form):
    text = unicodedata.normalize(form, TEXT)
    whole, _ = read_article(text, "ko")
    article = split_article(whole, KOREAN)
    assert shown(article.words) == (
        "가람시 ( 시장 김누리 ) -는 낡은 교량 -을 점검 -하고 예산 -을 5% -로 늘린다고 밝혔다 ."
        " 김 시장 -은 “ 공사 -는 곧 끝난다 ” -고 말 -했다 . 이 다리 -는 통학로 -이다 ."
    )
    assert all(text[w.start : w.end] == w.text for w in map(article.word, range(len(article))))
    assert detokenize(article, article.copies(range(len(article)))) == text
    assert not any(TAIL in word for word in np.array(article.words)[article.content])
    assert article.length == whole.length
    assert shown(np.array(article.words)[article.aside]) == "( 시장 김누리 )"


def test_a_written_tail_is_attached_to_its_word():
    article = split_article(read_article(TEXT, "ko")[0], KOREAN)
    draft = [*article.copies([0, 5, 7, 8, 9]), (f"{TAIL}한다", None), (".", None)]
    assert detokenize(article, draft) == "가람시는 교량을 점검한다."


def test_a_native_verb_has_its_plain_final_forms():
    assert {"늘린다", "늘렸다"} <= set(KOREAN.forms("늘리고", ()))
    assert {"돕는다", "도왔다"} <= set(KOREAN.forms("도우며", ()))
    assert not KOREAN.forms("교량", ())


def test_a_target_is_split_into_known_tokens():
    known = {"가람시", "점검", '"', *KOREAN.writable}
    found = split_like("가람시가 “점검했다”고 외쳤다", known)
    assert shown(found) == "가람시 -가 “ 점검 -했다 ” -고 외쳤다"


def test_english_has_no_tails():
    article, _ = read_article("The mayor's boat didn't sink.", "en")
    assert split_article(article, WORDING["en"]) is article


def test_a_dropped_bracket_leaves_the_space_that_stood_before_it():
    article = split_article(read_article("시는 (재)가람재단과 협약했다.", "ko")[0], KOREAN)
    kept = [p for p, word in enumerate(article.words) if word not in "(재)"]
    assert detokenize(article, article.copies(kept)) == "시는 가람재단과 협약했다."
