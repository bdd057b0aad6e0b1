"""Reading a backbone's files: a pinned one directly, and any other through transformers."""

import json
from pathlib import Path
from typing import Any

from safetensors.torch import load_file
from tokenizers import Tokenizer

from core.errors import ModelUnavailable
from core.loading import hide_loading_bars
from core.model.bert import Bert
from core.model.t5 import T5Encoder

Pretrained = tuple[Any, Tokenizer]  # The model is frozen, and has `embeddings` and `layers`.


def read_pinned(folder: Path, depth: int) -> Pretrained:
    config = json.loads((folder / "config.json").read_bytes())
    family = T5Encoder if config["model_type"] == "t5" else Bert
    model = family(config, load_file(folder / "model.safetensors"), depth)
    return model, Tokenizer.from_file(str(folder / "tokenizer.json"))


def read_other(name: str, depth: int, masked_lm: bool) -> Pretrained:
    from transformers import AutoModel, AutoTokenizer, DistilBertForMaskedLM

    hide_loading_bars()
    loader: Any = DistilBertForMaskedLM if masked_lm else AutoModel
    try:
        tokenizer: Any = AutoTokenizer.from_pretrained(name)
        model = loader.from_pretrained(name, use_safetensors=True).eval().requires_grad_(False)
    except OSError as error:
        raise ModelUnavailable(
            f"The backbone {name} could not be loaded. Its first use needs a connection"
            " to huggingface.co."
        ) from error
    if masked_lm:
        model = Bert(model.config.to_dict(), model.state_dict(), depth)
    else:
        model.layers = model.encoder.layer = model.encoder.layer[:depth]
    return model, tokenizer.backend_tokenizer
