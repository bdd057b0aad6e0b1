"""The clauses that a Korean sentence can lose and stay grammatical.

Korean ends on its main verb, so what can go stands before it: a clause closed by a
connective ending, a date, a linking word. Its subject always stays.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from core.text.clauses import Clause, Flaw, Reading, balanced, nest, parentheses
from core.text.korean.analyser import has_content
from core.text.rules import Morpheme
from core.text.words import is_mark, word_set

MIN_REST = 4  # words that must follow a cut

_LINKS = word_set(
    "또한 또 특히 한편 아울러 그리고 그러나 그런데 하지만 따라서 그러므로 그렇다면"
    " 이에 즉 결국 다만 더불어 나아가"
    " 먼저 우선 첫째 둘째 셋째 넷째 마지막으로 살피건대"
    " 더구나 게다가 그래서 이어 이어서"
)
_LINK_PAIRS = frozenset([("이에", "따라"), ("이에", "더해")])
_NEED_LINK = tuple(  # "이에 대한", "또 다른"
    "대한 대해 대하 관한 관해 다른 따르면 따른 의하 앞서 비해 맞서 반해 힘입 그치".split()
)
_BULLET = re.compile(r"[,○□■▶◇◦*※ㅇ\u110b❍◆▷•①-⑳-]")
_POINTERS = word_set(
    "이는 이를 이러한 이와 이로 이로써 그 그는 그가 그의 그녀는 이들 이들은 이같은 이런 그러한"
)
_JOINING = word_set("고 며 으며 면서 으면서 지만 으나 나 는데 은데 므로 으므로 고자")
_GOVERNING = word_set("위하 통하 따르 맞 앞두 바탕")  # "…을 위해", "…에 따라"
_HEDGES = re.compile(
    r"따르면|경우|[으다하되]면\b|않|없|아니|못[하했]|부인|주장|추정|전망|예상|의혹|소문|조건|전제"
)
_DATE = re.compile(r"지난|오는|오늘|이날|올해|오전|오후|\d+(?:년|월|일|시|분)")
_NUMBERING = re.compile(r"\d{1,2}|[가나다라마바사]")


def read_sentence(words: Sequence[str], parts: Sequence[Sequence[Morpheme]]) -> Reading:
    """`parts` holds the morphemes of each of `words`."""
    start = _opening(words)
    asides = nest(words, [Clause(0, start, aside=True), *_parentheses(words, start)])
    hidden = {i for clause in asides for i in range(clause.start, clause.stop)}
    positions = [i for i in range(len(words)) if i not in hidden]
    plain, tagged = [words[i] for i in positions], [parts[i] for i in positions]
    if len(plain) < 2:
        return Reading([], Flaw.BROKEN)
    spans = [*_segments(plain, tagged), *_dates(plain, tagged)]
    found = [Clause(positions[a], positions[b - 1] + 1) for a, b in spans]
    final = max((i for i, part in enumerate(tagged) if has_content(part)), default=None)
    essential = [positions[i] for i in (find_subject(tagged), final) if i is not None]
    return Reading(nest(words, [*asides, *found]), _flaw(plain, tagged), essential)


def _flaw(words: Sequence[str], parts: Sequence[Sequence[Morpheme]]) -> Flaw:
    spoken = [part for part in parts if part]
    if len(spoken) < 4 or not balanced(words) or spoken[0][0].tag[0] in "JE":
        return Flaw.BROKEN
    final = spoken[-1][-1].tag == "EF" or spoken[-1][-1].form.endswith("요")
    if not final or words[-1] not in {".", "!"} or "다음과" in words[-4:]:
        return Flaw.BROKEN
    return Flaw.ANAPHORIC if words[0] in _POINTERS else Flaw.NONE


def _opening(words: Sequence[str]) -> int:
    """Where the sentence starts, past bullets, numbering and a linking word."""
    start = 0
    while start < len(words) - 3:
        word, after = words[start], words[start + 1]
        if word == "(" and words[start + 2] == ")":
            start += 3
        elif (_NUMBERING.fullmatch(word) and after in {")", "."}) or (word, after) in _LINK_PAIRS:
            start += 2
        elif _BULLET.fullmatch(word) or (word in _LINKS and not after.startswith(_NEED_LINK)):
            start += 1
        else:
            break
    return start


def _parentheses(words: Sequence[str], start: int) -> Iterator[Clause]:
    """Those that can go: a particle after one may agree with the word inside it instead."""
    for clause in parentheses(words):
        particle = "".join(words[clause.stop : clause.stop + 1])
        if clause.start >= start and _agrees(words[clause.start - 1], particle):
            yield clause


def _agrees(noun: str, particle: str) -> bool:
    last = unicodedata.normalize("NFD", noun)[-1]
    if "\u1161" <= last <= "\u1175":  # a vowel
        return particle not in {"은", "이", "을", "과", "으로"}
    closed = "\u11a8" <= last <= "\u11c2"
    return not closed or particle not in {"는", "가", "를", "와"}


def _segments(words: Sequence[str], parts: Sequence[Sequence[Morpheme]]) -> list[tuple[int, int]]:
    """Each clause before the last, unless the sentence's subject or its truth would go with it."""
    spans, start = [], 0
    subject = find_subject(parts)
    for i, part in enumerate(parts[:-1]):
        stop = i + 1 + (words[i + 1] == ",")
        if i == subject:
            start = stop
        elif part and _closes_clause(part, comma=stop > i + 1) and balanced(words[:stop]):
            if not _stands_alone(words[stop:], parts[stop:]):
                continue
            # It must share its subject with the rest, unlike "매출은 늘었고 이익은 줄었다".
            shared = not any(map(_is_subject, parts[start:stop])) and not (
                any(map(_is_topic, parts[stop:])) or _is_subject(parts[stop])
            )
            # Only between two acts is it sure that the subject belongs to both.
            shared &= _has_argument(parts[start:stop], "JKO") and _has_argument(parts[stop:], "JKO")
            own = subject is not None and subject >= stop
            hedged = _HEDGES.search(" ".join(words[start:stop]))
            pointed = not _POINTERS.isdisjoint(words[stop:])
            # In "A하고 B하기 위해", the purpose may begin in the clause before.
            joined = part[0].form in _GOVERNING and start > 0 and start - 1 != subject
            if stop - start > 1 and (own or shared) and not (hedged or pointed or joined):
                spans.append((start, stop))
            start = stop
    return spans


def find_subject(parts: Sequence[Sequence[Morpheme]]) -> int | None:
    """The index of the word that ends a sentence's first subject or topic.

    That of a relative clause, as in "집이 없는 사람", doesn't count.
    """
    subjects = (i for i, part in enumerate(parts) if _is_subject(part))
    return next((i for i in subjects if _is_topic(parts[i]) or not _modifies(parts, i + 1)), None)


def _modifies(parts: Sequence[Sequence[Morpheme]], i: int) -> bool:
    """Whether word `i` is a verb that describes the noun after it."""
    return any(part and part[-1].tag == "ETM" for part in parts[i : i + 1])


def _is_subject(part: Sequence[Morpheme]) -> bool:
    also = len(part) > 1 and part[-1] == ("도", "JX") and part[-2].tag[0] in "NXS"
    return _is_topic(part) or also or (bool(part) and part[-1].tag == "JKS")


def _is_topic(part: Sequence[Morpheme]) -> bool:
    """Not a place or a time set in contrast, as in "시내에서는"."""
    marked = bool(part) and part[-1].tag == "JX" and part[-1].form in {"은", "는", "ᆫ", "란", "이란"}
    return marked and not any(m.tag[0] in "JE" and m.tag != "ETN" for m in part[-2:-1])


def _closes_clause(part: Sequence[Morpheme], comma: bool) -> bool:
    last = part[-1]
    if last.tag == "EC":
        purpose = part[0].form in _GOVERNING and last.form in {"어", "아", "어서", "여"}
        cause = last.form in {"어", "어서"} and len(part) > 2 and part[-2].form == "하"
        return last.form in _JOINING or purpose or cause
    return comma and (last.form in {"바", "결과"} or part[0].form == "바탕")


def _stands_alone(words: Sequence[str], parts: Sequence[Sequence[Morpheme]]) -> bool:
    """Whether what follows a cut is a clause with an argument of its own."""
    if sum(not is_mark(word) for word in words) < MIN_REST:
        return False
    first = next((part[0] for part in parts if part), None)
    if first is None or first.tag[0] in "VJE" or first.tag == "NNB" or words[0] in _POINTERS:
        return False
    if words[0] in {"한", "할", "된"} or any(m.tag in {"XR", "XSA", "EC"} for m in parts[0]):
        return False  # it goes on with the clause before
    return _has_argument(parts, "JKO") or _has_argument(parts, "JKS")


def _has_argument(parts: Sequence[Sequence[Morpheme]], case: str) -> bool:
    return any(part and part[-1].tag == case for part in parts)


def _dates(words: Sequence[str], parts: Sequence[Sequence[Morpheme]]) -> Iterator[tuple[int, int]]:
    """Runs such as "지난 8월 4일" that no particle ties to the next word."""
    i = 0
    while i < len(words) - 1:
        stop = i
        while stop < len(words) - 1 and _DATE.fullmatch(words[stop]):
            stop += 1
        day = any(word.endswith("일") and word[0].isdigit() for word in words[i:stop])
        tied = words[stop].startswith(("부터", "까지", "간", "동안", "이내", "만", "자", "기준"))
        tied = tied or len(words[stop]) < 2 or words[stop][0].isdigit() or words[i - 1] == "~"
        if day and not (tied or _modifies(parts, stop)) and not words[i - 1].endswith("부터"):
            yield i, stop
        i = stop + 1
