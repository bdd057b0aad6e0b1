"""A seq2seq model as a summariser: its lengths, its decoding and its notes."""

import math
import time

from core.editing.trace import Trace
from core.summarizers.base import MIN_ARTICLE_WORDS, Settings, check_text
from core.summarizers.pasted import genre_notes, read_pasted
from core.summarizers.seq2seq.files import ModelFiles
from core.summarizers.seq2seq.model import Encoded, load_model
from core.summarizers.seq2seq.names import NAMED
from core.text.language import RULES, detect_language
from core.text.sentences import split_sentences
from core.text.words import STOPS, count_words, split_words

KOBART_TOKENS = (64, 204)  # the KeyBERTScore paper's
KOBART_BEAMS = 4
SHORTEST, LONGEST = 0.7, 1.5  # the lengths allowed, as shares of the length asked for


class Seq2Seq:
    def __init__(self, name: str, files: ModelFiles) -> None:
        self.name, self.model, self.tuned = name, load_model(files), files.adapter is not None
        self.own = self.model.network.generation_config  # the decoding that the model came with
        self.beams = KOBART_BEAMS if self.model.is_kobart else self.own.num_beams or 1

    def summarize(self, text: str, settings: Settings) -> Trace:
        settings.refuse_editing(self.name)
        named = NAMED.get(self.name)
        check_text(text)
        began = time.perf_counter()
        whole, body, set_aside = read_pasted(text)
        check_text(whole, MIN_ARTICLE_WORDS if named else 1)
        text, notes = body.text.strip(), genre_notes(whole, self.name) if named else []
        if named and named.language != "any" and detect_language(text) != named.language:
            notes.append(f"{self.name} knows only {RULES[named.language].name}.")
        article = self.model.encode_article(text)
        if article.cut:
            notes.append(
                f"{self.name} reads {self.model.window:,} tokens, so it summarised only the "
                f"first {article.words:,} of the article's {count_words(text):,} words."
            )
        least, most = self._lengths(article, settings.words)
        [written] = self.model.write([article.ids], least, most, self.beams)
        summary = " ".join(self.model.tokenizer.decode(written).split())
        broken = len(written) >= most
        if settings.words:
            summary, broken = fit_length(summary, settings.words, broken)
        if broken:
            notes.append("The summary reached its length limit, and may end in mid-sentence.")
        decoding = {"min_tokens": least, "max_tokens": most, "beams": self.beams}
        return Trace(
            model=self.name,
            text=whole,
            summary=summary,
            decoder_passes=len(written),
            seconds=round(time.perf_counter() - began, 3),
            settings={"words": settings.words} | decoding,
            notes=notes,
            set_aside=set_aside,
        )

    def _lengths(self, article: Encoded, words: int | None) -> tuple[int, int]:
        """The fewest and the most tokens to write."""
        if words:
            tokens = words * len(article.ids) / max(1, article.words)
            least, most = int(SHORTEST * tokens), math.ceil(LONGEST * tokens) + 2
        elif self.model.is_kobart:
            least, most = KOBART_TOKENS
        elif self.tuned:  # an adapter has learnt a length of its own
            least, most = 1, KOBART_TOKENS[1]
        else:
            least = self.own.min_new_tokens or self.own.min_length or 1
            most = self.own.max_new_tokens or self.own.max_length or KOBART_TOKENS[1]
        most = min(most, self.model.window - 1)
        # Forced to go on past what a short article says, a model invents.
        return min(least, len(article.ids) // 2, most), most


def fit_length(summary: str, words: int, broken: bool) -> tuple[str, bool]:
    """The whole sentences that come nearest to `words`, or failing that the first `words` words.

    `broken` is whether the summary stops in mid-sentence. The same is returned for the result.
    """
    spans = split_words(summary)
    ends = [spans[sentence[-1]] for sentence in split_sentences(summary, spans)]
    if broken and ends and ends[-1].text not in STOPS:
        ends.pop()
    whole = [summary[: end.end] for end in ends]
    nearest = min(whole, key=lambda text: abs(count_words(text) - words), default="")
    if words / 2 <= count_words(nearest) <= words * LONGEST:
        return nearest, False
    if count_words(summary) <= words:
        return summary, broken
    return " ".join(summary.split()[:words]), True
