"""The editor's rival in the lessons: t5-small writing from left to right, timed pass by pass."""

import time
from pathlib import Path
from typing import Any, NamedTuple

import torch

from core.device import uses_int8
from core.hub import locate
from core.loading import load_once
from core.model.backbone import SAMPLE
from core.model.config import T5
from core.model.int8 import quantize


class Written(NamedTuple):
    pieces: list[str]  # one for each decoder pass, with the space before it
    seconds: list[float]  # when the encoder had finished, and then each pass


class _Clock:
    """A streamer: `generate` hands it the start token once the text is encoded, then each piece."""

    def __init__(self) -> None:
        self.began = time.perf_counter()
        self.seconds: list[float] = []

    def put(self, value: Any) -> None:
        self.seconds.append(round(time.perf_counter() - self.began, 3))

    def end(self) -> None:
        pass


@load_once
def _load() -> Any:
    """A copy of its own, in the editor's precision."""
    from core.summarizers.seq2seq.model import Seq2SeqModel

    model = Seq2SeqModel(Path(locate(T5)))
    if uses_int8():
        ids = torch.tensor([model.tokenizer.encode(SAMPLE).ids])
        quantize(model.network, lambda: model.network(ids, decoder_input_ids=ids))
    return model


def write(text: str, as_long_as: str) -> Written:
    """Greedily, with cached keys and values, and to as many pieces as `as_long_as` has."""
    model = _load()
    tokenizer, clock = model.tokenizer, _Clock()
    length = max(1, len(tokenizer.encode(as_long_as, add_special_tokens=False)))
    ids = tokenizer.encode(model.prefix + " ".join(text.split())).ids
    pieces = map(tokenizer.id_to_token, model.write([ids], length, length, streamer=clock)[0])
    return Written([(piece or "").replace("▁", " ") for piece in pieces], clock.seconds)
