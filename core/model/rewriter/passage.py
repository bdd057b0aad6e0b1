"""What the rewriter reads for one sentence of a summary, and which words it may write there."""

from collections.abc import Container, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from core.editing.draft import Content, Draft
from core.text.wording import Wording, plain


class Item(NamedTuple):
    """A token of a draft as the rewriter sees it."""

    word: str | None  # its `plain` spelling; None for a placeholder
    at: int = -1  # the word of the passage that it is a copy or a form of; -1 for none


Items = tuple[Item, ...]


@dataclass(frozen=True)
class Passage:
    """Spans of the article: some names, perhaps the previous sentence's opening, the sentence."""

    spans: list[range]  # of source positions
    words: list[str]  # of all the spans, in `plain` spelling
    spelled: list[str]  # as the article spells them
    forms: dict[str, int]  # the other forms of the sentence's words, each with its word's index
    like: dict[str, str | None]  # for each form, a writable token with its ending
    wording: Wording
    banned: Container[str] = ()  # the words that may be neither copied nor written

    @cached_property
    def positions(self) -> list[int]:
        return [position for span in self.spans for position in span]

    @cached_property
    def span(self) -> list[int]:
        """For each word, the number of its span."""
        return [number for number, span in enumerate(self.spans) for _ in span]

    @property
    def sentence(self) -> range:
        """The indices of the sentence's own words."""
        return range(len(self.words) - len(self.spans[-1]), len(self.words))

    @cached_property
    def content_words(self) -> list[int]:
        """The indices of those of them that could be keywords."""
        return [at for at in self.sentence if self.wording.is_content(self.words[at])]

    def copy(self, at: int) -> Item:
        return Item(self.words[at], at)

    def items(self, draft: Draft) -> Items:
        """The draft's tokens as the rewriter sees them."""
        places: dict[int | None, int] = {
            p: at for at, p in reversed(list(enumerate(self.positions)))
        }
        return tuple(
            self.copy(places[token.source]) if token.source in places else self._free(token.text)
            for token in draft
        )

    def _free(self, text: str | None) -> Item:
        return Item(None) if text is None else Item(plain(text), self.forms.get(plain(text), -1))

    def content(self, item: Item) -> Content:
        """A word that the model wrote has no source position, not even as a form of a word."""
        if item.at >= 0 and item == self.copy(item.at):
            return self.spelled[item.at], self.positions[item.at]
        return item.word or "", None

    def support(self, draft: Sequence[str]) -> list[str]:
        """What a draft is held against: the sentence, after each span that it borrows from."""
        words = iter(self.words)
        *others, own = (list(islice(words, len(span))) for span in self.spans)
        borrowed = set(filter(self.wording.is_content, draft)).difference(own)
        return [word for span in others if borrowed & set(span) for word in (*span, ";")] + own


def passage_of(
    spelled: Sequence[str], spans: list[range], wording: Wording, common: Container[str]
) -> Passage:
    """The passage of these spans of an article's tokens. The last span is the sentence."""
    own = [spelled[p] for span in spans for p in span]
    words, forms, like = list(map(plain, own)), dict[str, int](), dict[str, str | None]()
    for at in range(len(words) - len(spans[-1]), len(words)):
        for form, token in wording.forms(words[at], common).items():
            if form not in wording.writable and form not in forms:
                forms[form], like[form] = at, token
    return Passage(spans, words, own, forms, like, wording)


class Passages:
    """The passages of one article. `common` holds the words that are no names."""

    def __init__(
        self,
        spelled: Sequence[str],
        sentences: Sequence[range],
        wording: Wording,
        common: Container[str],
    ) -> None:
        self.spelled, self.sentences = spelled, sentences
        self.wording, self.common = wording, common
        self.contexts = wording.contexts(spelled, sentences, common)

    def of(self, number: int) -> Passage:
        spans = [*self.contexts[number], self.sentences[number]]
        return passage_of(self.spelled, spans, self.wording, self.common)
