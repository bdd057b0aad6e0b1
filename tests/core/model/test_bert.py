"""The pinned backbones, read without transformers, are what transformers makes of them."""

import subprocess
import sys

import pytest
import torch
from test_model import ARTICLE, KOREAN
from transformers import AutoModelForMaskedLM

from core.hub import locate
from core.model.backbone import Backbone, load_backbone
from core.model.config import BACKBONES, ModelConfig
from core.model.masked_lm import load_masked_lm
from core.paths import ASSETS, ROOT


@pytest.mark.parametrize("name", BACKBONES.values())
def test_an_encoder_gives_the_same_pieces_and_states(name):
    ours, theirs = load_backbone(name, 6), Backbone(locate(name), 6)
    assert type(ours.model) is not type(theirs.model)
    texts = [ARTICLE.split(), [*KOREAN.split(), "ＡＢ", "[MASK]", "<s>", "\u200b", "😀", "É" * 200]]
    assert ours.special == theirs.special
    assert list(map(ours.pieces, texts)) == list(map(theirs.pieces, texts))
    torch.testing.assert_close(
        *(each.encode(texts, [3, 6], 64) for each in (ours, theirs)), atol=1e-4, rtol=0
    )


def test_the_masked_language_model_gives_the_same_logits():
    name = ModelConfig().writer
    ours, words = load_masked_lm(name, 6), ["the", "boat", "sank", "on", "friday", "."]
    [states] = ours.encode([words], [6], 64)
    ids = torch.tensor([ours.tokenizer.encode(" ".join(words)).ids])
    theirs = AutoModelForMaskedLM.from_pretrained(locate(name))(ids).logits[0, 1:-1]
    logits = ours.predict(states) @ ours.table.T + ours.biases
    torch.testing.assert_close(logits, theirs, atol=1e-3, rtol=0)


def test_summarising_imports_none_of_the_slow_libraries():
    code = (
        "import sys, app.cli; app.cli.main(['summarize', sys.argv[1]]);"
        "print({'gradio', 'nltk', 'pandas', 'scipy', 'sklearn', 'transformers'} & {*sys.modules})"
    )
    command = [sys.executable, "-c", code, ASSETS / "summarize" / "dam.txt"]
    *summary, imported = subprocess.check_output(command, cwd=ROOT, text=True).splitlines()
    assert summary and imported == "set()"
