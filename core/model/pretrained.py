"""Reading a backbone's files: a pinned one directly, and any other through transformers."""

import json
from pathlib import Path
from typing import Any, NamedTuple

from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import nn

from core.errors import ModelUnavailable
from core.hub import locate
from core.loading import hide_loading_bars
from core.model.bert import Bert
from core.model.t5 import T5Encoder

# The special pieces that a model may have, as each family spells them.
_ROLES = {
    "cls": ("[CLS]", "<s>"),
    "sep": ("[SEP]", "</s>"),
    "unk": ("[UNK]", "<unk>"),
    "mask": ("[MASK]", "<mask>"),
}


class Pretrained(NamedTuple):
    model: nn.Module  # all that is to be moved to a device
    embeddings: Any
    layers: Any
    tokenizer: Tokenizer
    lower_case: bool
    special: dict[str, int]  # the id of each of the `_ROLES` that it has
    pinned: bool


def read_pretrained(name: str, depth: int, masked_lm: bool) -> Pretrained:
    """Its first `depth` layers, frozen."""
    if (found := locate(name)) != name:
        return _read_pinned(Path(found), depth)
    try:
        return _read_other(name, depth, masked_lm)
    except OSError as error:
        raise ModelUnavailable(
            f"The backbone {name} could not be loaded. Its first use needs a connection"
            " to huggingface.co."
        ) from error


def _read_pinned(folder: Path, depth: int) -> Pretrained:
    config = json.loads((folder / "config.json").read_bytes())
    family = T5Encoder if config["model_type"] == "t5" else Bert
    model = family(config, load_file(folder / "model.safetensors"), depth)
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    lower_case = getattr(tokenizer.normalizer, "lowercase", False)
    ids = {token.content: i for i, token in tokenizer.get_added_tokens_decoder().items()}
    special = {role: ids[mark] for role, marks in _ROLES.items() for mark in marks if mark in ids}
    return Pretrained(model, model.embeddings, model.layers, tokenizer, lower_case, special, True)


def _read_other(name: str, depth: int, masked_lm: bool) -> Pretrained:
    from transformers import AutoModel, AutoTokenizer, DistilBertForMaskedLM

    hide_loading_bars()
    tokenizer: Any = AutoTokenizer.from_pretrained(name)
    loader: Any = DistilBertForMaskedLM if masked_lm else AutoModel
    model = loader.from_pretrained(name, use_safetensors=True).eval().requires_grad_(False)
    if masked_lm:
        model = Bert(model.config.to_dict(), model.state_dict(), depth)
        layers = model.layers
    else:
        layers = model.encoder.layer = model.encoder.layer[:depth]
    lower_case = getattr(tokenizer, "do_lower_case", False)
    special = {role: getattr(tokenizer, f"{role}_token_id") for role in _ROLES}
    backend = tokenizer.backend_tokenizer
    return Pretrained(model, model.embeddings, layers, backend, lower_case, special, False)
