"""An article's body: its words and sentences, once the boilerplate is set aside."""

from collections.abc import Sequence
from typing import NamedTuple

from core.text.boilerplate import Boilerplate
from core.text.sentences import split_sentences
from core.text.words import Word, split_words


class Body(NamedTuple):
    text: str  # without the boilerplate
    words: list[Word]  # with offsets into that
    spans: list[tuple[int, int]]  # each word's offsets in the whole text
    sentences: list[range]

    def sentence_texts(self) -> list[str]:
        parts = (self.text[self.words[s[0]].start : self.words[s[-1]].end] for s in self.sentences)
        return [" ".join(part.split()) for part in parts]


def read_body(text: str, boilerplate: Sequence[Boilerplate]) -> Body:
    """Split the text around its boilerplate. No word reaches across a piece of that."""
    pieces: list[str] = []
    words: list[Word] = []
    spans: list[tuple[int, int]] = []
    at = length = 0
    for start, end, _ in [*boilerplate, Boilerplate(len(text), len(text), "")]:
        pieces.append(text[at:start])
        for word, first, last in split_words(pieces[-1]):
            words.append(Word(word, length + first, length + last))
            spans.append((at + first, at + last))
        at, length = end, length + start - at
    body = "".join(pieces)
    return Body(body, words, spans, split_sentences(body, words))
