"""An article as the models read it: words, sentences, optional clauses and n-grams."""

import sys
from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from core.editing.draft import TAIL, Content
from core.text.body import read_body
from core.text.boilerplate import Boilerplate, find_boilerplate
from core.text.clauses import Clause, Dependency, Flaw
from core.text.cohesion import fragments, within_paragraphs
from core.text.genre import detect_genre
from core.text.language import RULES, Language
from core.text.words import Word, is_mark, split_words

HEADLINE_LINES = 12  # above the prose, among which the headline is looked for

Gram = tuple[str, ...]  # one unit or two; a unit is a stem in English, a morpheme in Korean


@dataclass
class Article:
    """An article's words and what is known of them. An array in the singular is by word."""

    text: str
    words: list[str]
    span: np.ndarray  # (words, 2) offsets into the text
    glued: np.ndarray  # whether no space parts the word from the one before
    content: np.ndarray  # whether the word could be a keyword
    essential: np.ndarray  # whether it is its sentence's subject or final verb, in Korean
    size: np.ndarray  # what it adds to a length: 0 for punctuation and attached particles
    sentences: list[range]
    flaws: list[Flaw]
    clauses: list[list[Clause]]  # by sentence, nested, with indices into the article
    grams: np.ndarray  # (occurrences, 3): the n-gram's number, its first word, its last word
    paired: np.ndarray  # by n-gram number: whether it has two units
    in_headline: np.ndarray  # by n-gram number
    dependencies: list[Dependency]
    boilerplate: list[Boilerplate]  # the text that has no words here

    def __len__(self) -> int:
        return len(self.words)

    @cached_property
    def sentence(self) -> np.ndarray:
        lengths = [len(sentence) for sentence in self.sentences]
        return np.repeat(np.arange(len(lengths)), lengths)

    @cached_property
    def segment(self) -> np.ndarray:
        """A number for the word's innermost clause, or for its sentence if it is in none."""
        numbers = self.sentence.copy()
        clauses = sorted((c for found in self.clauses for c in found), key=lambda c: c[0] - c[1])
        for number, clause in enumerate(clauses, len(self.sentences)):
            numbers[clause.start : clause.stop] = number
        return numbers

    @cached_property
    def aside(self) -> np.ndarray:
        mask = np.zeros(len(self), bool)
        for clause in (c for found in self.clauses for c in found if c.aside):
            mask[clause.start : clause.stop] = True
        return mask

    @property
    def length(self) -> int:
        """In words as people count them."""
        return int(self.size.sum())

    def word(self, position: int) -> Word:
        return Word(self.words[position].removeprefix(TAIL), *self.span[position].tolist())

    def copies(self, positions: Iterable[int]) -> list[Content]:
        """The words at these source positions, as a draft's contents."""
        return [(self.words[position], position) for position in map(int, positions)]

    def mask(self, positions: Iterable[int]) -> np.ndarray:
        mask = np.zeros(len(self), bool)
        mask[list(positions)] = True
        return mask

    def closure(self, held: np.ndarray) -> np.ndarray:
        """The fewest words that make whole sentences around the words `held`."""
        mask = np.zeros(len(self), bool)
        for number in np.unique(self.sentence[held]):
            sentence = self.sentences[number]
            mask[sentence.start : sentence.stop] = True
            for start, stop, _ in self.clauses[number]:
                if not held[start:stop].any():
                    mask[start:stop] = False
        return mask

    def complete(self, held: np.ndarray) -> np.ndarray:
        """The `closure`, plus any clause of its sentences that introduces a name that it uses."""
        mask = self.closure(held)
        near = np.isin(self.sentence, self.sentence[held]) & ~self.aside
        for words, met_by, *_ in self.dependencies:
            if mask[words].any() and not any(mask[span].any() for span in met_by):
                mask[[p for span in met_by for p in span if near[p]][:1]] = True
        return self.closure(mask)

    def needed(self, taken: np.ndarray) -> list[np.ndarray]:
        """For each dependency of the words `taken`, the first taken words that meet it."""
        met = (
            [np.flatnonzero(taken[span]) + span.start for span in met_by if taken[span].any()]
            for words, met_by, *_ in self.dependencies
            if taken[words].any()
        )
        return [spans[0] for spans in met if spans]

    def introductions(self, taken: np.ndarray) -> np.ndarray:
        """Among the words `taken`, those that introduce a name or a noun that others use."""
        return self.mask(words[0] for words in self.needed(taken) if len(words) == 1)

    def head(self, limit: int) -> "Article":
        """The article cut to the whole sentences among its first `limit` words."""
        count = sum(sentence.stop <= limit for sentence in self.sentences)
        stop = self.sentences[count - 1].stop
        return replace(
            self,
            words=self.words[:stop],
            span=self.span[:stop],
            glued=self.glued[:stop],
            content=self.content[:stop],
            essential=self.essential[:stop],
            size=self.size[:stop],
            sentences=self.sentences[:count],
            flaws=self.flaws[:count],
            clauses=self.clauses[:count],
            grams=self.grams[self.grams[:, 2] < stop],
            dependencies=[
                d for d in self.dependencies if all(s.stop <= stop for s in (d.words, *d.met_by))
            ],
        )


def sources(draft: Iterable[Content]) -> list[int]:
    """The source positions of the words that have one."""
    return [position for _, position in draft if position is not None]


def read_article(text: str, language: Language, whole: bool = False) -> tuple[Article, list[Gram]]:
    """The article, and its n-grams by number. Its boilerplate is set aside, unless `whole`."""
    boilerplate = [] if whole else find_boilerplate(text)
    _, words, spans, sentences = body = read_body(text, boilerplate)
    units, content, readings, dependencies = RULES[language].parse(words, sentences)
    flaws = [reading.flaw for reading in readings]
    dependencies = [*dependencies, *within_paragraphs(body), *fragments(sentences, flaws)]
    if language == "ko" and detect_genre(text) in ("abstract", "decision"):
        # These leave their subject unsaid by convention, and state their point last.
        dependencies = [d for d in dependencies if not d.topical]
    numbers: dict[Gram, int] = {}
    grams = [
        (numbers.setdefault(gram, len(numbers)), first, last)
        for sentence in sentences
        for gram, first, last in _grams(units, sentence)
    ]
    above = [f for f in boilerplate if f.kind == "heading" and spans and f.end <= spans[0][0]]
    lines = (text[start:end] for start, end, _ in above[-HEADLINE_LINES:])
    headline = _headline(lines, numbers.keys(), language)
    article = Article(
        text=text,
        words=[sys.intern(word.text) for word in words],
        span=np.array(spans, np.int32).reshape(-1, 2),
        glued=np.array([i > 0 and words[i - 1].end == w.start for i, w in enumerate(words)], bool),
        content=np.array(content, bool),
        essential=np.isin(
            np.arange(len(words)),
            [s.start + i for r, s in zip(readings, sentences, strict=True) for i in r.essential],
        ),
        size=_sizes(words),
        sentences=sentences,
        flaws=flaws,
        clauses=[
            [Clause(c.start + at.start, c.stop + at.start, c.aside) for c in reading.clauses]
            for reading, at in zip(readings, sentences, strict=True)
        ],
        grams=np.array(grams, np.int32).reshape(-1, 3),
        paired=np.array([len(gram) == 2 for gram in numbers], bool),
        in_headline=np.array([gram in headline for gram in numbers], bool),
        dependencies=dependencies,
        boilerplate=boilerplate,
    )
    return article, list(numbers)


def _headline(lines: Iterable[str], known: Set[Gram], language: Language) -> set[Gram]:
    """The content words, as n-grams, of the line that shares most of them with the prose."""
    found: list[set[Gram]] = [set()]
    for words in filter(None, map(split_words, lines)):
        units, content, *_ = RULES[language].parse(words, [range(len(words))])
        found.append({own[:1] for own, full in zip(units, content, strict=True) if full} & known)
    return max(found, key=len)


def _grams(units: Sequence[Sequence[str]], sentence: range) -> Iterable[tuple[Gram, int, int]]:
    before: tuple[str, int] | None = None
    for i in sentence:
        for unit in units[i]:
            yield (unit,), i, i
            if before:
                yield (before[0], unit), before[1], i
            before = unit, i


def _sizes(words: Sequence[Word]) -> np.ndarray:
    """1 for the first word between two spaces, so that lengths agree with `count_words`."""
    sizes, counted = np.zeros(len(words), np.int8), False
    for i, word in enumerate(words):
        counted = counted and words[i - 1].end == word.start
        if not counted and not is_mark(word.text):
            sizes[i], counted = 1, True
    return sizes
