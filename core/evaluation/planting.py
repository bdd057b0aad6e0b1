"""Measures the flags: `python -m core.evaluation.planting ARTICLES COMPRESSIONS`.

It plants one error at a time in true sentences of the articles and counts how many are
found, then counts the flags on summaries that are faithful.
"""

import random
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from statistics import fmean
from typing import Annotated, NamedTuple

import regex
import typer

from core.inspection.flags import find_flags
from core.inspection.flags.kinds import Kind
from core.io.corpus import read_corpus
from core.io.rows import Row
from core.text.english import lexicon as english
from core.text.korean.analyser import kiwi
from core.text.language import detect_language
from core.text.sentences import sentence_texts

MIN_WORDS = 8

_NUMBER = r"(?<![\w.,])\d+(?:[.,]\d+)*"
_NAME = r"(?<=[a-z,] )(?!I\b)\p{Lu}\p{Ll}{2,}(?: \p{Lu}\p{Ll}{2,})*"
_AUXILIARY = r"\b(?:is|are|was|were|has|have|had|will|would|could|did)(?= (?!not|never|no)\w)"
_NEGATION = r" not\b(?! only| just)| never\b|\b(?:\w+n't|cannot|no(?= \w)|without)\b"
_STRANGERS = "Okafor|Maria Lindqvist|Denver|Haddad|Portugal|Tom Aldous|Siemens|Whitlow".split("|")
_KOREAN_STRANGERS = ["김철수", "박영희", "노르웨이", "삼성전자", "목포"]
_SPELLED = "two three four five six seven eight nine ten twelve twenty".split()
_NUMBER_WORD = rf"\b(?:{'|'.join(_SPELLED)})\b"
_AFFIRMED = {"can't": "can", "cannot": "can", "won't": "will", "no": "some", "without": "with"}
_KOREAN_NEGATED = {"했다": "하지 않았다", "한다": "하지 않는다", "있다": "없다"}
_KOREAN_AFFIRMED = {"하지 않": "했", "되지 않": "됐", " 없": " 있"}


class Planter(NamedTuple):
    """Each public method gives `sentence` with one error, or None if it has no room for it.

    They work on the raw text, and share no rule with the flags.
    """

    sentence: str
    article: str
    rng: random.Random

    def change(self, pattern: str, new: Callable[[str], str | None]) -> str | None:
        """One match of the pattern, replaced with `new` of it."""
        if not (matches := list(regex.finditer(pattern, self.sentence))):
            return None
        match = self.rng.choice(matches)
        before, after = self.sentence[: match.start()], self.sentence[match.end() :]
        return None if (text := new(match[0])) is None else before + text + after

    def double(self, pattern: str) -> str | None:
        return self.change(pattern, lambda old: f"{old} {old}")

    def echo(self) -> str:
        words = self.sentence.rstrip(".").split()
        at = self.rng.randrange(len(words) - 5)
        return " ".join([*words, *words[at : at + 4]]) + "."

    def invent(self, pattern: str, options: Sequence[str]) -> str | None:
        """One of the options that the article lacks."""
        return self.change(pattern, lambda _: self._pick(options, self.article))

    def swap(self, pattern: str) -> str | None:
        """Another of the article's own, which no search of the article would find."""
        own = regex.findall(pattern, self.article)
        return self.change(pattern, lambda _: self._pick(own, self.sentence))

    def other_digits(self) -> str | None:
        def redrawn(old: str) -> list[str]:
            return [regex.sub(r"\d", lambda _: self.rng.choice("123456789"), old) for _ in range(9)]

        return self.change(_NUMBER, lambda old: self._pick(redrawn(old), self.article))

    def opening_name(self) -> str | None:
        named = self.sentence.split()[0] in regex.findall(_NAME, self.article)
        return self.invent(r"^\w+", _STRANGERS) if named else None

    def korean_name(self) -> str | None:
        names = [token.form for token in kiwi().tokenize(self.sentence) if token.tag == "NNP"]
        return self.invent("|".join(map(regex.escape, names)) or "$^", _KOREAN_STRANGERS)

    def negate(self) -> str | None:
        nots = [" not", " not", " never", "n't"]  # but there is no "willn't"
        return self.change(
            _AUXILIARY, lambda v: v + self.rng.choice(nots[:3] if v == "will" else nots)
        )

    def rewrite(self, pairs: dict[str, str]) -> str | None:
        return self.change("|".join(pairs), pairs.get)

    def cut(self, between: Callable[[str, str], bool], stop: str = "") -> str | None:
        words = self.sentence.split()
        ends = [n for n in range(4, len(words) - 1) if between(words[n - 1], words[n])]
        return " ".join(words[: self.rng.choice(ends)]) + stop if ends else None

    def _pick(self, options: Sequence[str], lacking: str) -> str | None:
        left = sorted({option for option in options if option.lower() not in lacking.lower()})
        return self.rng.choice(left) if left else None


def _affirmed(negation: str) -> str:
    verb = negation[:-3] if english.is_contracted_not(negation) else ""
    return _AFFIRMED.get(negation.lower(), verb)


def _function_word(word: str, _: str) -> bool:
    return word in english.DETERMINERS | english.PREPOSITIONS | {"and", "or", "that", "was", "has"}


def _inside_phrase(word: str, following: str) -> bool:
    return word.isalpha() and following.lower() not in english.FUNCTION_WORDS


Plant = Callable[[Planter], str | None]

_ANY: list[tuple[Kind, str, Plant]] = [
    ("repetition", "a word doubled", lambda p: p.double(r"(?<!\S)\w+(?= )")),
    ("repetition", "a phrase doubled", lambda p: p.double(r"(?<!\S)\w+(?: \w+){1,3}(?= )")),
    ("repetition", "a phrase again at the end", Planter.echo),
    ("unsupported_number", "other digits", Planter.other_digits),
    ("unsupported_number", "another number of the article", lambda p: p.swap(_NUMBER)),
]
PLANTS: dict[str, list[tuple[Kind, str, Plant]]] = {
    "en": [
        *_ANY,
        ("unsupported_number", "another number word", lambda p: p.invent(_NUMBER_WORD, _SPELLED)),
        ("unsupported_name", "a stranger", lambda p: p.invent(_NAME, _STRANGERS)),
        ("unsupported_name", "a stranger as the first word", Planter.opening_name),
        ("unsupported_name", "another name of the article", lambda p: p.swap(_NAME)),
        ("negation", "added", Planter.negate),
        ("negation", "lost", lambda p: p.change(_NEGATION, _affirmed)),
        ("fragment", "cut after a function word", lambda p: p.cut(_function_word)),
        ("fragment", "the same, with a stop", lambda p: p.cut(_function_word, ".")),
        ("fragment", "cut before any content word", lambda p: p.cut(_inside_phrase)),
        ("fragment", "the same, with a stop", lambda p: p.cut(_inside_phrase, ".")),
    ],
    "ko": [
        *_ANY,
        ("unsupported_name", "a stranger", Planter.korean_name),
        ("negation", "added", lambda p: p.rewrite(_KOREAN_NEGATED)),
        ("negation", "lost", lambda p: p.rewrite(_KOREAN_AFFIRMED)),
        ("fragment", "cut after any word", lambda p: p.cut(lambda word, _: word.isalpha())),
        ("fragment", "the same, with a stop", lambda p: p.cut(lambda word, _: word.isalpha(), ".")),
    ],
}
KINDS = tuple(dict.fromkeys(kind for kind, _, _ in PLANTS["en"]))


def true_sentences(text: str) -> list[str]:
    found = sentence_texts(text)
    return [s for s in found if len(s.split()) >= MIN_WORDS and s.rstrip('"”').endswith(".")]


def planted(text: str, plant: Plant, rng: random.Random) -> str | None:
    """One of the article's sentences with one error."""
    sentences = true_sentences(text)
    rng.shuffle(sentences)
    return next(filter(None, (plant(Planter(each, text, rng)) for each in sentences)), None)


def faithful(articles: Sequence[Row], rng: random.Random) -> dict[str, list[tuple[str, str]]]:
    """Articles with summaries that are copied from them, by the way of copying."""
    copies: dict[str, list[tuple[str, str]]] = {}
    for row in articles:
        if len(sentences := true_sentences(row.text)) >= 3:
            some = [sentences[i] for i in sorted(rng.sample(range(len(sentences)), 3))]
            ways = {"one sentence": some[1:2], "first three": sentences[:3], "any three": some}
            for name, copied in ways.items():
                copies.setdefault(f"copied, {name}", []).append((row.text, " ".join(copied)))
    return copies


def report(articles: Sequence[Row], compressions: Sequence[Row], seed: int) -> Iterator[str]:
    rng = random.Random(seed)
    plants = PLANTS[detect_language(articles[0].text)]
    outcomes: list[list[bool]] = [[] for _ in plants]
    for row in articles:
        for (kind, _, plant), found in zip(plants, outcomes, strict=True):
            if summary := planted(row.text, plant, rng):
                found.append(any(flag.kind == kind for flag in find_flags(row.text, summary)))
    yield "| kind | planted error | tried | found |\n| --- | --- | --- | --- |"
    for kind in KINDS:
        ways = [(p[1], found) for p, found in zip(plants, outcomes, strict=True) if p[0] == kind]
        whole = [hit for _, found in ways for hit in found]
        yield f"| `{kind}` | **all** | {len(whole)} | **{fmean(whole or [0]):.0%}** |"
        for name, found in ways:
            if found:
                yield f"| | {name} | {len(found)} | {fmean(found):.0%} |"

    yield "\n| faithful summaries | tried | with one of the five flags |\n| --- | --- | --- |"
    shortened = [(row.text, row.summary) for row in compressions if row.summary]
    for name, pairs in (faithful(articles, rng) | {"shortened": shortened}).items():
        if pairs:
            flagged = sum(any(f.kind in KINDS for f in find_flags(*pair)) for pair in pairs)
            yield f"| {name} | {len(pairs)} | {flagged / len(pairs):.1%} |"


def main(
    articles: Path, compressions: Annotated[Path | None, typer.Argument()] = None, seed: int = 0
) -> None:
    """ARTICLES is a corpus of cased articles, and COMPRESSIONS one of sentences, shortened."""
    corpora = (read_corpus(path) if path else [] for path in (articles, compressions))
    whole, shortened = ([row for row in rows if isinstance(row, Row)] for rows in corpora)
    print("\n".join(report(whole, shortened, seed)))


if __name__ == "__main__":
    typer.run(main)
