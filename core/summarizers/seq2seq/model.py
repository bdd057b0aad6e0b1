"""A pretrained encoder-decoder with its tokenizer, and LoRA variants that share its weights."""

import copy
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import torch
from peft import PeftModel
from safetensors import safe_open
from tokenizers import Tokenizer
from tokenizers.processors import TemplateProcessing
from transformers import AutoConfig, AutoModelForSeq2SeqLM, AutoTokenizer

from core.device import chosen_device
from core.errors import InputError
from core.loading import hide_loading_bars, load_once
from core.model.tensors import pad
from core.summarizers.seq2seq.files import ADAPTER_WEIGHTS, ModelFiles
from core.text.words import count_words

USUAL_WINDOW = 1024  # tokens, for a model that states none
_LONGEST_TOKEN = 40  # characters, generously, so that a long text is cut before it is tokenised


class Encoded(NamedTuple):
    """The tokens that fit, and how many of the text's words they hold."""

    ids: list[int]
    words: int
    cut: bool


class Seq2SeqModel:
    """`network` and `tokenizer` are never changed after loading, so threads can share them."""

    def __init__(self, folder: Path) -> None:
        hide_loading_bars()
        with _reading(folder):
            config = AutoConfig.from_pretrained(folder, trust_remote_code=False)
            if not config.is_encoder_decoder:
                raise ValueError(f"it is a {config.model_type} model, not an encoder-decoder")
            self.network: Any = AutoModelForSeq2SeqLM.from_pretrained(
                folder, use_safetensors=True, trust_remote_code=False, dtype=torch.float32
            )
            self.tokenizer = _load_tokenizer(folder)
        self.network.to(chosen_device()).eval().requires_grad_(False)
        self.pad: int = config.pad_token_id
        stated = (getattr(config, key, None) for key in ("max_position_embeddings", "n_positions"))
        self.window: int = next(filter(None, stated), USUAL_WINDOW)
        tasks = getattr(config, "task_specific_params", None) or {}
        self.prefix: str = tasks.get("summarization", {}).get("prefix", "")
        self.is_kobart = config.model_type == "bart" and bool(self.tokenizer.token_to_id("▁있다."))

    def encode_article(self, text: str) -> Encoded:
        ids, words, cut = self.encode(self.prefix + text, self.window)
        return Encoded(ids, words - count_words(self.prefix), cut)

    def encode(self, text: str, limit: int) -> Encoded:
        # KoBART has no token for a line break, and neither it nor BART expects decomposed letters.
        whole = unicodedata.normalize("NFC", " ".join(text.split()))
        near = whole[: limit * _LONGEST_TOKEN]
        encoding = self.tokenizer.encode(near, add_special_tokens=False)
        room = limit - self.tokenizer.num_special_tokens_to_add(False)
        read = near if len(encoding) <= room else near[: encoding.offsets[room - 1][1]]
        encoding.truncate(room)
        ids = self.tokenizer.post_process(encoding).ids
        return Encoded(ids, count_words(read), len(read) < len(whole))

    def inputs(self, articles: Sequence[Any], device: torch.device) -> dict[str, torch.Tensor]:
        """The articles' tokens as one padded batch."""
        ids = pad(articles, device, -1).long()
        return {"input_ids": ids.where(ids >= 0, self.pad), "attention_mask": (ids >= 0).long()}

    def write(
        self, articles: Sequence[Any], least: int, most: int, beams: int = 1, streamer: Any = None
    ) -> Any:
        """For each article's tokens, a summary of `least` to `most` tokens."""
        config = copy.deepcopy(self.network.generation_config)
        # As totals, which count the start token: `generate` warns when it has both kinds of limit.
        config.min_length, config.min_new_tokens = least + 1, None
        config.max_length, config.max_new_tokens = most + 1, None
        config.num_beams, config.do_sample, config.use_cache = beams, False, True
        config.no_repeat_ngram_size = config.no_repeat_ngram_size or 3
        if beams == 1:  # it warns of these too
            config.length_penalty, config.early_stopping = 1.0, False
        inputs = self.inputs(articles, self.network.device)
        written = self.network.generate(**inputs, generation_config=config, streamer=streamer)
        return written[:, 1:].tolist()

    def with_adapter(self, folder: Path) -> "Seq2SeqModel":
        """A copy with the adapter. It shares the base's tensors, and both can run at once."""
        with _reading(folder):
            with safe_open(folder / ADAPTER_WEIGHTS, "pt") as weights:
                names = weights.keys()
            shared = {
                id(weight): torch.nn.Parameter(weight.data, requires_grad=False)
                for weight in self.network.parameters()
            }
            # An adapter that also saved biases or embeddings overwrites them, so it gets a copy.
            network = copy.deepcopy(
                self.network, shared if all("lora_" in n for n in names) else {}
            )
            variant = copy.copy(self)
            variant.network = PeftModel.from_pretrained(
                network, folder, torch_device=str(network.device)
            ).eval()
        return variant


@load_once
def load_model(files: ModelFiles) -> Seq2SeqModel:
    if files.adapter:
        return load_model(ModelFiles(files.base)).with_adapter(files.adapter)
    return Seq2SeqModel(files.base)


def _load_tokenizer(folder: Path) -> Tokenizer:
    """Reads tokenizer.json directly: `AutoTokenizer` mistakes KoBART's, and garbles Korean."""
    file = folder / "tokenizer.json"
    if file.is_file():
        tokenizer = Tokenizer.from_file(str(file))
    else:
        tokenizer = AutoTokenizer.from_pretrained(folder, trust_remote_code=False).backend_tokenizer
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.encode_special_tokens = True  # a "</s>" in an article is text
    marks = [(mark, tokenizer.token_to_id(mark)) for mark in ("<s>", "</s>")]
    if not tokenizer.num_special_tokens_to_add(False) and all(i is not None for _, i in marks):
        tokenizer.post_processor = TemplateProcessing("<s> $A </s>", special_tokens=marks)
    return tokenizer


@contextmanager
def _reading(folder: Path) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # for a damaged file, tokenizers raises nothing narrower
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        raise InputError(f"{folder} can't be loaded as a seq2seq model: {cause}.") from error
