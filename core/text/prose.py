"""A text as flags and blame read it: its words without the marks, each with its lexeme."""

from bisect import bisect_left
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from unicodedata import normalize

from core.recent import recent
from core.text.language import RULES, Language
from core.text.rules import Lexeme
from core.text.sentences import split_sentences
from core.text.words import fold, is_mark, split_words


@dataclass(kw_only=True)
class ProseWord(Lexeme):
    """A word that isn't a mark, with its offsets and the number of its sentence."""

    text: str
    start: int
    end: int
    folded: str
    sentence: int
    marks: str = ""  # those that follow it in its sentence


@dataclass
class Prose:
    text: str
    language: Language
    words: list[ProseWord]
    sentences: list[range]  # none is empty

    @cached_property
    def positions(self) -> dict[str, list[int]]:
        """For each key, the positions of the words that have it."""
        found = defaultdict(list)
        for position, word in enumerate(self.words):
            found[word.key].append(position)
        return dict(found)

    @cached_property
    def holders(self) -> dict[str, list[int]]:
        """The numbers of the sentences that have each key."""
        found = self.positions.items()
        return {key: sorted({self.words[p].sentence for p in held}) for key, held in found}

    @cached_property
    def pairs(self) -> set[tuple[str, str]]:
        """The folded words that stand side by side in a sentence."""
        return {(a.folded, b.folded) for a, b in pairwise(self.words) if a.sentence == b.sentence}

    @cached_property
    def _parts(self) -> dict[str, set[int]]:
        found = defaultdict(set)
        for word in self.words:
            for part in [*word.key.split(), *word.parts]:
                found[part].add(word.sentence)
        return dict(found)

    def sentences_with(self, word: ProseWord) -> set[int]:
        """The sentences that have the word or all its parts, alone or in a compound.

        So "life-threatening" matches "life threatening", and 토양산성화 both 토양 and 토양 산성화.
        """
        first, *others = (self._parts.get(part, set()) for part in word.parts)
        found = first.intersection(*others) if others else first
        if word.morphemes and len(word.key) > 1:  # Kiwi may cut one compound in two ways
            return found | {n for n, joined in enumerate(self._joined) if word.key in joined}
        return found

    @cached_property
    def _joined(self) -> list[str]:
        return ["".join(self.words[i].folded for i in sentence) for sentence in self.sentences]

    def between(self, start: int, end: int) -> range:
        """The positions of the words that start between two offsets."""
        return range(*(bisect_left(self.words, at, key=lambda w: w.start) for at in (start, end)))

    def sentence_of(self, position: int) -> range:
        return self.sentences[self.words[position].sentence]

    def opens(self, position: int) -> bool:
        return position == self.sentence_of(position).start

    def following(self, position: int) -> ProseWord | None:
        """The next word, unless the sentence ends first."""
        return self.words[position + 1] if position + 1 in self.sentence_of(position) else None

    def span(self, sentence: range) -> tuple[int, int]:
        """The offsets of a sentence, with the marks that close it."""
        start, last = self.words[sentence.start].start, self.words[sentence[-1]]
        end = last.end
        for mark in last.marks:
            end = self.text.index(mark, end) + 1
        return start - (start > 0 and self.text[start - 1] in '"“‘($£€'), end

    def said(self, sentence: range) -> str:
        return " ".join(normalize("NFC", self.text[slice(*self.span(sentence))]).split())

    def quote(self, first: int, last: int, most: int = 10) -> str:
        """The words from `first` to `last` between quotation marks, for a message."""
        shown = min(last, first + most - 1)
        said = " ".join(self.text[self.words[first].start : self.words[shown].end].split())
        return f"“{said} …”" if shown < last else f"“{said}”"


@recent(16)
def read_prose(text: str, language: Language, by_line: bool = False) -> Prose:
    found = split_words(text)
    lexemes = RULES[language].lexemes(found)
    words: list[ProseWord] = []
    sentences: list[range] = []
    for sentence in split_sentences(text, found, by_line):
        first = len(words)
        for i in sentence:
            if not is_mark(found[i].text):
                fields, folded = found[i]._asdict() | vars(lexemes[i]), fold(found[i].text)
                words.append(ProseWord(**fields, folded=folded, sentence=len(sentences)))
            elif len(words) > first:
                words[-1].marks += found[i].text
        if len(words) > first:
            sentences.append(range(first, len(words)))
    return Prose(text, language, words, sentences)
