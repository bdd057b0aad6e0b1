"""The editor's rival in the lessons: t5-small writing from left to right, timed pass by pass."""

import time
from typing import Any, NamedTuple

import torch

from core.device import chosen_device, uses_int8
from core.hub import locate
from core.loading import hide_loading_bars, load_once
from core.model.backbone import SAMPLE
from core.model.config import T5
from core.model.int8 import quantize
from core.model.t5 import PROMPT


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
def _load() -> tuple[Any, Any]:
    """The model, in the editor's precision, and its tokenizer."""
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    hide_loading_bars()
    tokenizer: Any = AutoTokenizer.from_pretrained(locate(T5))
    model: Any = AutoModelForSeq2SeqLM.from_pretrained(locate(T5)).eval().requires_grad_(False)
    if uses_int8():
        ids = torch.tensor([tokenizer.encode(SAMPLE)])
        quantize(model, lambda: model(ids, decoder_input_ids=ids))
    return model.to(chosen_device()), tokenizer.backend_tokenizer


def write(text: str, as_long_as: str) -> Written:
    """Greedily, with cached keys and values, and to as many pieces as `as_long_as` has."""
    model, tokenizer = _load()
    length = max(1, len(tokenizer.encode(as_long_as, add_special_tokens=False)))
    clock = _Clock()
    ids = tokenizer.encode(" ".join([PROMPT, *text.split()])).ids
    output = model.generate(
        torch.tensor([ids], device=model.device),
        min_new_tokens=length,
        max_new_tokens=length,
        num_beams=1,
        do_sample=False,
        no_repeat_ngram_size=3,
        streamer=clock,
    )
    pieces = map(tokenizer.id_to_token, output[0, 1:].tolist())
    return Written([(piece or "").replace("▁", " ") for piece in pieces], clock.seconds)
