"""The pinned backbones, read without transformers, are what transformers makes of them."""

import subprocess
import sys

import pytest
import torch
from test_model import ARTICLE, KOREAN
from transformers import AutoModelForMaskedLM, AutoModelForSequenceClassification, T5EncoderModel

from core.hub import locate
from core.model.backbone import Backbone, load_backbone
from core.model.config import BACKBONES, T5, CriticConfig, RewriterConfig
from core.model.critic import LABELS, Critic
from core.paths import ASSETS, ROOT


@pytest.mark.parametrize("name", BACKBONES.values())
def test_an_encoder_gives_the_same_pieces_and_states(name):
    ours, theirs = load_backbone(name, 6, False), Backbone(locate(name), 6)
    assert type(ours.model) is not type(theirs.model)
    texts = [ARTICLE.split(), [*KOREAN.split(), "ＡＢ", "[MASK]", "<s>", "\u200b", "😀", "É" * 200]]
    assert ours.special == theirs.special
    assert list(map(ours.pieces, texts)) == list(map(theirs.pieces, texts))
    torch.testing.assert_close(
        *(each.encode(texts, [3, 6], 64) for each in (ours, theirs)), atol=1e-4, rtol=0
    )


def test_the_masked_language_model_gives_the_same_logits():
    name = RewriterConfig().writer
    ours, words = load_backbone(name, 6, True), ["the", "boat", "sank", "on", "friday", "."]
    [states] = ours.encode([words], [6], 64)
    ids = torch.tensor([ours.tokenizer.encode(" ".join(words)).ids])
    theirs = AutoModelForMaskedLM.from_pretrained(locate(name))(ids).logits[0, 1:-1]
    logits = ours.model.predict(states) @ ours.table.T + ours.model.biases
    torch.testing.assert_close(logits, theirs, atol=1e-3, rtol=0)


def test_summarising_imports_none_of_the_slow_libraries():
    code = (
        "import sys, app.cli; app.cli.main(['summarize', sys.argv[1]]);"
        "print({'gradio', 'nltk', 'pandas', 'scipy', 'sklearn', 'transformers'} & {*sys.modules})"
    )
    command = [sys.executable, "-c", code, ASSETS / "summarize" / "dam.txt"]
    *summary, imported = subprocess.check_output(command, cwd=ROOT, text=True).splitlines()
    assert summary and imported == "set()"


def test_t5_s_encoder_is_that_of_transformers():
    reference = T5EncoderModel.from_pretrained(locate(T5))
    ids = torch.randint(3, 30_000, (2, 200), generator=torch.Generator().manual_seed(0))
    mask = torch.arange(200) < torch.tensor([[200], [150]])
    with torch.no_grad():
        [states] = Backbone(T5, 6).model(ids, mask[:, None, None], [6])
        expected = torch.layer_norm(reference(ids, mask).last_hidden_state, [512])
    assert torch.allclose(states[mask], expected[mask], atol=1e-3)


def test_an_untrained_critic_is_the_entailment_model_of_transformers():
    critic = Critic(CriticConfig())
    reference = AutoModelForSequenceClassification.from_pretrained(locate(critic.config.backbone))
    words = (ASSETS / "summarize" / "dam.txt").read_text("utf-8").lower().split()
    batch = [critic.read(words[:150], words[20:60]), critic.read(words[:12], words[:5])]
    rows = [reference.config.label2id[name] for name in LABELS.values()]
    with torch.no_grad():
        expected = [reference(torch.tensor(pieces.ids)[None]).logits[0, rows] for pieces in batch]
        assert torch.allclose(critic(batch), torch.stack(expected), atol=1e-3)
