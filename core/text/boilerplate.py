"""Page boilerplate: all that comes along with a pasted article and is not its prose.

Most of it is a line that is no sentence. The patterns here are for the rest: whole sentences that
speak of the page, and labels that stand in a line of prose.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import regex

from core.text.lines import BULLET, logical_lines
from core.text.words import count_words, fold

MIN_PROSE = 25  # words in sentences, without which lines that are no sentences must do
SHORT = 45  # words of the longest line that may go whole
ASIDE = 10  # other words that go with a notice in their line, as in "Like our work? Subscribe."
HEADLINE = 13  # words; a longer Korean line that ends on its verb needs no stop
FRONT_MATTER = 3000  # characters, within which a paper's abstract begins
LONG = 30  # words of a line that is prose even without a stop


class Boilerplate(NamedTuple):
    start: int
    end: int
    kind: str


_MARK = (
    r"\[(?:\d{1,3}(?:[,–-] ?\d{1,3})*|[a-z]|\^\w+|(?:note|nb|주) ?\d+|edit|편집|출처 필요"
    r"|[a-z ]{4,25} (?:needed|required)|(?:who|when|by whom|which|why)\?|update)\]"
)
_INLINE = "a|b|i|u|em|strong|span|sup|font"  # tags, in a text that is otherwise no HTML
_CITATION = regex.compile(
    rf" ?(?:{_MARK})+(?::\s?\d+)?"
    rf"|<({_INLINE})(?: [^<>]{{0,300}})?>(?=.{{0,1000}}?</\1>)|</(?:{_INLINE})>"
    r"|(?<=(?:\p{Ll}{4}|\p{Hangul}{2}|[)%])[.,][\"”]?)\d{1,3}(?:[,–-]\d{1,3})*(?= \p{Lu}|$)"
    r"|(?:, | ?\(|(?=O))[Oo]pens (?:in )?(?:a )?new (?:tab|window)\)?"  # a link's label
    r"|(?<=\p{Hangul})\*{1,3}(?![\d*])"
    r"|(?<=\p{L}{3}[.,]|\p{L}{4})[⁰¹²³⁴⁵⁶⁷⁸⁹]+(?:[,˒][⁰¹²³⁴⁵⁶⁷⁸⁹]+)*"
)
_PLACE = r"\p{Lu}[\p{Lu}.'’-]{2,}(?:[ /]\p{Lu}[\p{Lu}.'’-]+){0,3}"
_DASH = r"(?:[—–]|--|-\ )"
_UNBRACKETED = r"[^()\[\]【】]"
_DATELINE = regex.compile(
    rf"""
      {_PLACE} (?:,\ ?[\p{{Lu}}\d][\w. ]{{0,25}}){{0,3}}              # LEEDS, May 4 (Wire) -
        \ ? (?:\([^()]{{2,30}}\)|/[\w ]+/)? \ ? (?:{_DASH}|:\ (?<=\):\ ))
    | (?:\p{{Lu}}[\w.,'’ -]{{2,50}})? \(\p{{Lu}}[\w ]{{1,25}}\) \ ? {_DASH} (?![^.]*[—–])
    | \p{{Lu}}[\w.,'’ -]{{2,40}} (?:19|20)\d\d \  {_DASH} (?=\ ?\p{{Lu}})
    | (?:\p{{Lu}}[\w, ]{{2,30}})? \(\p{{Lu}}{{2,5}}\) (?=\p{{Lu}}) | \(\p{{Lu}}{{2,5}}\)
    | (?:[(\[【]{_UNBRACKETED}{{2,30}}[)\]】]\ ?)?                     # a reporter's name
        (?:\p{{Hangul}}{{2,4}}[ ·]){{1,3}} \p{{Hangul}}{{0,4}}(?:기자|특파원) \ ?[=|│]
    | [(\[【] {_UNBRACKETED}{{0,30}} (?:=|기자|특파원|뉴스|일보|신문|앵커)
        {_UNBRACKETED}{{0,20}} [)\]】]
    | (?i:abstract|background|objectives?|aims?|purpose|methods?|results?|findings
        |conclusions?|interpretation|초록|요약) [:.] \  (?!\p{{Ll}})     # an abstract's label
    """,
    regex.VERBOSE,
)
_CREDIT = regex.compile(
    r"(?i)(?:^|[(\[|/] ?)(?:\w+ )?(?:photo(?:graph)?s?|image|picture|illustration|credit|source)"
    r"(?: credit| source| courtesy)?(?::| by |/|, )|[(\[](?:\w+ )?photo\b|getty images|courtesy of"
    r"|[©ⓒ]|(?:사진|그래픽|자료|출처) ?[=:/]|(?:제공|자료사진|캡처|DB)[)\].]*$"
)
_OPENS_A_NOTICE = (
    r"(?:please )?(?:sign (?:up|in)|(?:un)?subscribe|register (?:now|for free)|log in|click)\b",
    r"tap here|follow (?:us|her|him|@|.{1,40} on )|share (?:this|your)|read (?:more|next)\b",
    r"support (?:our|us|local|independent|quality)\b|become a (?:member|subscriber|supporter)",
    r"download (?:our|the .{0,30}app)|get (?:the latest|our|unlimited)\b|listen to this",
    r"contact (?:us|the (?:author|reporter))\b|leave a comment|learn more at",
    r"(?:related|also read|see also|watch|read|more|recommended|sponsored)(?: \w+)? ?(?::|- )",
    r"(?:advertisement|caption|editor.s note|correction|disclosure|tags|keywords|file) ?(?::|- )",
    r"image caption|(?:figure|fig\.|table) \d+[.:]|(?:additional )?(?:reporting|editing) by",
    r"(?:we|this (?:web)?site) uses? .{0,30}cookies|text is available under",
    r"copyright (?:\(c\)|\d{4})",
    r"this (?:article|story|page|post|e-?mail|message|material) (?:was|has been|first|may not)",
    r"this (?:article|story|post) (?:is (?:free|a stub|republished)|originally)",
    r"you(?:.re| are| have)? (?:receiv\w+ this|\d+ free|read \d)|already a subscriber",
    r"have a (?:story|tip)\b|(?:enjoy(?:ed|ing)?|liked?) this (?:article|story|post)",
    r"for (?:more|further) information,? (?:please )?(?:visit|contact|call|see)",
    r"(?:write to|e-?mail|contact|reach) .{0,50}@",
    r"this article is about|for (?:other uses|the [\w ]{1,40}), see |not to be confused with",
    r"this is a developing story|\[\^\w+\]:",
    r"the (?:views|opinions) expressed|this (?:e-?mail|message) .{0,30}is confidential",
    r"존재하지 않는 이미지|사진은 |이 (?:기사|문서|저작물)[는의] ",
)
_IN_A_NOTICE = (
    r"all rights reserved|^\W*[©ⓒ]|[©ⓒ] ?\d{4}|you agree to (?:our|the)|(?:to|in) your inbox",
    r"may (?:earn|receive) an? (?:\w+ )?commission|contains forward-looking statements",
    r"contains? affiliate links|by (?:clicking|continuing).{0,60}(?:cookies|terms)",
    r"version of this (?:article|story)|contributed (?:reporting|to this)|can be reached at",
    r"\bis an? (?:\w+ ){0,2}(?:writer|reporter|columnist|correspondent) (?:at|for|based|cover)",
    r"무단 ?(?:전재|복제)\W.{0,12}금지|재배포 ?금지|저작권자 ?[(©ⓒ]|기사 ?제보",
    r"^[▲△▼].*(?:고 있다|모습|전경)",
    r"(?:구독|제보|클릭|공감|댓글|로그인|이웃 ?추가).{0,25}(?:세요|바랍니다|기다립니다|부탁드)",
)
_ABOUT_THE_PAGE = regex.compile(
    rf"(?i)^[^\w\"“]*(?:{'|'.join(_OPENS_A_NOTICE)})|{'|'.join(_IN_A_NOTICE)}"
)
_SENTENCE = regex.compile(r"\S.*?(?:[.?!。][\"'”’)]*(?=\s)|$)", regex.DOTALL)
_ENDED = regex.compile(r"(?<!\.\.|\b[ap]\.m|\d\. ?\d\d?)[.?!。] ?[\"'”’)」』]*\W{0,12}$")
_KOREAN_END = regex.compile(r"(?:니다|[었았였했한된있없이겠]다|[어아에예네세해]요)\W*$")
_BYLINE = regex.compile(r"(?:By|BY|Words by|Written by) \p{Lu}|(?:Updated|Published|Posted)\b.*\d")
ABSTRACT = regex.compile(r"(?m)^[ \d.]*(?:Abstract|ABSTRACT)(?:\s*$| ?[.:—–-])")
_CELLS = regex.compile(r"\S *\t+ *\S|\|.*\||\S {3,}\S.*\S {3,}\S")
_FENCE = regex.compile(r"[\[<][^\[\]]*[\]>]|\[.*\](?<!\[\d+\])", regex.DOTALL)


def find_boilerplate(text: str) -> list[Boilerplate]:
    """The pieces of boilerplate, in order. There are none if they would leave no text."""
    lines = logical_lines(text)
    said = [_CITATION.sub("", text[line]) for line in lines]
    kinds = [_kind(line) if len(lines) > 1 else None for line in said]
    last_prose = max(
        (i for i, s in enumerate(said) if not kinds[i] and count_words(s) > 8), default=0
    )
    for i, line in enumerate(said[1:]):  # A caption is a sentence, but its credit follows it.
        alone = kinds[i + 1] not in (None, "caption") and count_words(line) <= 8
        owned = i > 0 and kinds[i - 1] == "credit"
        if alone and _CREDIT.search(line) and i < last_prose and not _ABOUT_THE_PAGE.search(line):
            kinds[i + 1] = "credit"
            lead = None not in kinds[:i] and _is_lead(text, lines[i : i + 3], said[i])
            if not kinds[i] and not owned and not lead and _may_be_caption(said[i]):
                kinds[i] = "caption"
    if (label := ABSTRACT.search(text, 0, FRONT_MATTER)) and _is_front(text[: label.start()]):
        above = sum(line.stop <= label.end() for line in lines)
        kinds[:above] = [kind or "byline" for kind in kinds[:above]]
    first = kinds.index(None) if None in kinds else len(kinds)
    headed = "heading" in kinds[:first] or "aside" in kinds[:first]
    above_byline = headed and "byline" in kinds[first + 1 : first + 3] and kinds[first + 1]
    if above_byline and None in kinds[first + 2 :] and _may_be_caption(said[first]):
        kinds[first] = "standfirst"
    prose = sum(count_words(line) for line, kind in zip(said, kinds, strict=True) if not kind)
    loose = sum(count_words(s) for s, kind in zip(said, kinds, strict=True) if kind == "heading")
    if prose < min(MIN_PROSE, loose):
        kinds = [None if kind == "heading" else kind for kind in kinds]
    found: list[Boilerplate] = []
    for line, kind in zip(lines, kinds, strict=True):
        found += [Boilerplate(line.start, line.stop, kind)] if kind else _within(text, line)
    found = sorted([*found, *_repeated_lead(text, lines, found)])
    left = count_words(text) - sum(count_words(text[start:end]) for start, end, _ in found)
    return found if left > 3 else []


def _kind(line: str) -> str | None:
    """What a whole line is, if it is not prose. "heading" stands for any that is no sentence."""
    words = count_words(line)
    label = _DATELINE.match(line[:200])
    if _FENCE.fullmatch(line) and not (label and label.end() < len(line)):
        return "byline" if _BYLINE.match(line[1:]) and words < 16 else "aside"
    if words > SHORT:
        return None
    sentences = _SENTENCE.findall(line)
    ended = _ends(line)
    item = BULLET.sub("", line, count=1) if BULLET.match(line) else line
    if _CELLS.search(item.strip()) and not (ended and words > 12):
        return "table"
    if len(sentences) > 1 and count_words(sentences[-1]) <= 10 and _is_credit(sentences[-1]):
        return "caption"
    own = (sentence for sentence in sentences if not _ABOUT_THE_PAGE.search(sentence))
    if (others := sum(map(count_words, own))) < words and others < ASIDE:
        return "notice"
    if _BYLINE.match(line) and words < 16 and not (ended and words > 8):
        return "byline"
    if ended:
        return "credit" if words <= 8 and _CREDIT.search(line) else None
    return None if is_sentence(line) else "heading"


def is_sentence(line: str) -> bool:
    """Whether a line ends as a sentence does, or holds one, or is too long for a heading."""
    held = _SENTENCE.findall(line)[:-1]
    return _ends(line) or count_words(line) >= LONG or any(count_words(s) > 7 for s in held)


def _ends(line: str) -> bool:
    end = line[-40:]
    return bool(_ENDED.search(end) or (count_words(line) > HEADLINE and _KOREAN_END.search(end)))


def _is_credit(tail: str) -> bool:
    """Whether the words after a line's last sentence name a picture's source."""
    named = regex.fullmatch(r"\(?(?:[\p{Lu}\p{Hangul}/|][\w.'’-]*[ /|]*|for |via |of )+\)?", tail)
    unended = not _ENDED.search(tail) and not _KOREAN_END.search(tail)
    return bool(
        _CREDIT.search(tail) or (named and unended and regex.search(r"[/|]|기자|뉴스", tail))
    )


def _is_lead(text: str, lines: list[slice], said: str) -> bool:
    """Whether the prose above a credit is the lead. A caption is shorter, or closer to it."""
    gaps = [text.count("\n", a.stop, b.start) for a, b in pairwise(lines)]
    return count_words(said) > 10 and gaps[0] >= gaps[-1] and not _DATELINE.match(text[lines[-1]])


def _is_front(text: str) -> bool:
    """Whether this is a paper's venue, title, authors and addresses, which have many capitals."""
    return len(regex.findall(r"(?<!\S)\p{Ll}+[,.]?(?!\S)", text)) < count_words(text) / 2


def _repeated_lead(
    text: str, lines: list[slice], found: list[Boilerplate]
) -> Iterator[Boilerplate]:
    """Each later copy of an opening sentence, as where a page puts its lead on top too."""
    for start, end, _ in found:
        text = text[:start] + " " * (end - start) + text[end:] if start < FRONT_MATTER else text
    opening: dict[str, slice] = {}
    for line in (line for line in lines if line.stop < FRONT_MATTER):
        for sentence in _SENTENCE.finditer(text, line.start, line.stop):
            words, (start, end) = " ".join(fold(sentence[0]).split()), sentence.span()
            if opening.get(words, line) != line and not any(start < f.end <= end for f in found):
                yield Boilerplate(start, end, "repeat")
            elif len(opening) < 3 and count_words(words) > 5:
                opening[words] = line


def _may_be_caption(line: str) -> bool:
    return count_words(line) <= 35 and len(_SENTENCE.findall(line)) <= 2 and line[0] not in '"“'


def _within(text: str, line: slice) -> Iterator[Boilerplate]:
    """The boilerplate that shares a line with prose."""
    at = line.start
    for _ in range(2):  # "(서울=…) 김 기자 =" may come in two parts
        if label := _DATELINE.match(text, at, min(line.stop, at + 200)):
            yield Boilerplate(at, label.end(), "dateline")
            at = label.end() + text.startswith(" ", label.end())
    for sentence in _SENTENCE.finditer(text, at, line.stop):
        signed = sentence.start() > at and regex.fullmatch(r"(?:\S+ ){0,3}\S+@\S+\w", sentence[0])
        if signed or (len(sentence[0]) < 200 and _ABOUT_THE_PAGE.search(sentence[0])):
            yield from _citations(text, at, sentence.start())
            yield Boilerplate(sentence.start(), sentence.end(), "notice")
            at = sentence.end()
    yield from _citations(text, at, line.stop)


def _citations(text: str, start: int, end: int) -> Iterator[Boilerplate]:
    for mark in _CITATION.finditer(text, start, end):
        kind = "tag" if mark[0].startswith("<") or "pens " in mark[0] else "citation"
        yield Boilerplate(mark.start(), mark.end(), kind)
