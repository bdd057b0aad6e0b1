"""The models of a benchmark. Each lives in a process of its own, so its memory is its own."""

import sys
import time
from collections.abc import Sequence
from functools import cache
from itertools import accumulate
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import torch

from core.device import keep_freed_memory
from core.editing.trace import Trace
from core.errors import InputError
from core.summarizers import catalogue
from core.summarizers.base import Settings
from core.summarizers.editor import EditSummarizer
from core.summarizers.seq2seq.files import find_model
from core.summarizers.seq2seq.summarizer import Seq2Seq
from core.text.words import count_words, split_words

if sys.platform != "win32":
    import resource

TOKENS = 512  # that every model reads
INT8 = ":int8"  # after a seq2seq model's name, for CTranslate2


class Editor:
    def __init__(self, summarizer: EditSummarizer) -> None:
        self.summarizer, self.model = summarizer, summarizer.model

    def fit(self, text: str) -> str:
        """The start of `text` that makes `TOKENS` tokens."""
        words = split_words(text)[:TOKENS]
        pieces = self.model.backbone.pieces([word.text for word in words])
        count = sum(total <= TOKENS - 2 for total in accumulate(map(len, pieces)))
        return text[: words[count - 1].end]

    def run(self, text: str, words: int) -> Trace:
        """Summarise at the model's own length, which the other contestants must then match."""
        return self.summarizer.summarize(text, Settings())

    @torch.no_grad()
    def encode(self, text: str) -> None:
        config, words = self.model.config, [word.text for word in split_words(text)]
        self.model.backbone.encode([words], config.encoder_layers, config.window)

    def run_batch(self, texts: Sequence[str], words: int) -> None:
        for source in self.summarizer.read_all(texts):
            self.summarizer.edit(source, Settings())


class LeftToRight:
    """A greedy seq2seq model, made to write as many tokens as the words asked for take."""

    def __init__(self, summarizer: Seq2Seq) -> None:
        self.model = summarizer.model

    def fit(self, text: str) -> str:
        read = self.model.encode(self.model.prefix + text, TOKENS)
        spare = read.words - count_words(self.model.prefix)
        chunks = text.split()
        count = sum(total <= spare for total in accumulate(map(count_words, chunks)))
        return " ".join(chunks[:count]) if read.cut else text

    def run(self, text: str, words: int) -> Trace:
        [written] = self.run_batch([text], words)
        summary = self.model.tokenizer.decode(written).strip()
        return Trace(model="peer", text=text, summary=summary, decoder_passes=len(written))

    def run_batch(self, texts: Sequence[str], words: int) -> list[list[int]]:
        articles = [self.model.encode_article(text) for text in texts]
        rate = sum(len(a.ids) for a in articles) / sum(a.words for a in articles)
        return self.write([article.ids for article in articles], max(1, round(words * rate)))

    def write(self, articles: list[list[int]], tokens: int) -> list[list[int]]:
        return self.model.write(articles, tokens, tokens)


class LeftToRightInt8(LeftToRight):
    """The same model and decoding, in int8 under CTranslate2."""

    def __init__(self, summarizer: Seq2Seq, folder: Path) -> None:
        from ctranslate2 import Translator
        from ctranslate2.converters import TransformersConverter

        super().__init__(summarizer)
        with TemporaryDirectory() as converted:
            TransformersConverter(str(folder)).convert(converted, quantization="int8", force=True)
            device, threads = self.model.network.device.type, torch.get_num_threads()
            self.translator = Translator(converted, device, intra_threads=threads)
        self.opening = summarizer.own.forced_bos_token_id

    def write(self, articles: list[list[int]], tokens: int) -> list[list[int]]:
        spell, number = self.model.tokenizer.id_to_token, self.model.tokenizer.token_to_id
        opening = None if self.opening is None else [[spell(self.opening)]] * len(articles)
        results = self.translator.translate_batch(
            [list(map(spell, article)) for article in articles],
            opening,
            beam_size=1,
            min_decoding_length=tokens,
            max_decoding_length=tokens,
            no_repeat_ngram_size=3,
        )
        return [[number(token) or 0 for token in result.hypotheses[0]] for result in results]


@cache
def _contestant(name: str) -> Editor | LeftToRight:
    keep_freed_memory()  # as an editor does for itself
    plain = name.removesuffix(INT8)
    summarizer = catalogue.load(plain)
    if plain != name:
        if not isinstance(summarizer, Seq2Seq) or summarizer.tuned:
            raise InputError(f"{INT8} is for a seq2seq model without an adapter, not {plain}.")
        return LeftToRightInt8(summarizer, find_model(plain).base)
    if isinstance(summarizer, EditSummarizer):
        return Editor(summarizer)
    if isinstance(summarizer, Seq2Seq):
        return LeftToRight(summarizer)
    raise InputError(f"{name} is neither an editor nor a seq2seq model, so it can't be timed.")


def call(name: str, method: str, *arguments: Any) -> tuple[Any, float]:
    """What the benchmark runs in the model's process: the method's result, and its seconds."""
    work, began = getattr(_contestant(name), method), time.perf_counter()
    return work(*arguments), time.perf_counter() - began


def peak_megabytes() -> int | None:
    if sys.platform == "win32":  # it has no `resource`
        return None
    unit = 1 if sys.platform == "darwin" else 1024
    return round(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6)
