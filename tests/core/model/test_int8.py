"""The frozen layers in int8, which is how an x86 CPU runs them unless it is told otherwise."""

from concurrent.futures import ThreadPoolExecutor
from functools import cache

import pytest
import torch
from test_model import ARTICLE, SENTENCES
from trace_checks import assert_true_trace

from core import device
from core.errors import InputError
from core.metrics.rouge import rouge
from core.model import backbone, base
from core.model.config import CRITIC_FILE, find_critic, read_critic_config
from core.model.critic import Critic
from core.model.int8 import quantize
from core.model.rewriter import model as rewriter
from core.model.tensors import load_weights
from core.paths import CHECKPOINTS
from core.summarizers import catalogue
from core.summarizers.base import Settings
from core.summarizers.editor import EditSummarizer
from core.training.rewriter.pairs import plain_words


def _own_critic(name):
    folder = find_critic(name)
    return load_weights(Critic(read_critic_config(folder)), folder / CRITIC_FILE)


@pytest.fixture
def in_int8(monkeypatch):
    """Turns it on, with pretrained models that no other test shares."""

    def turn_on():
        monkeypatch.setenv(device.PRECISION, "")
        monkeypatch.setenv(device.SETTING, "cpu")
        if not device.uses_int8():
            pytest.skip("int8 needs an x86 CPU")
        monkeypatch.setattr(base, "load_backbone", backbone.Backbone)
        monkeypatch.setattr(rewriter, "load_backbone", backbone.Backbone)
        monkeypatch.setattr(rewriter, "load_critic", cache(_own_critic))

    return turn_on


def error(found, exact):
    return float((found - exact).norm() / exact.norm())


@pytest.mark.parametrize("seed", range(4))
def test_a_product_and_its_gradient_are_close_despite_outliers(in_int8, seed):
    in_int8()
    torch.manual_seed(seed)
    model = torch.nn.Sequential(torch.nn.Linear(96, 50, bias=bool(seed % 2)))
    inputs = torch.randn(3, 7, 96) * 10 ** torch.randn(3, 7, 1)
    inputs[..., 5] *= 30
    inputs[0, 0] = 0
    pull, before = torch.randn(3, 7, 50), inputs.clone().requires_grad_()
    exact = model(before)
    quantize(model, lambda: model(inputs))
    found = model(inputs.requires_grad_())
    assert torch.equal(inputs, before)
    assert 0 < error(found.detach(), exact.detach()) < 0.03
    assert torch.equal(model(inputs.detach()[1, 2:3]), found[1, 2:3])  # whatever the batch
    assert error(*torch.autograd.grad([found, exact], [inputs, before], [pull, pull])) < 0.03


def test_the_rewriter_and_its_check_work_much_as_in_float32(in_int8):
    exact = catalogue.load("en-rewrite")
    in_int8()
    rounded = EditSummarizer.load("en-rewrite", CHECKPOINTS / "en-rewrite")
    assert 0 < error(rounded.read(ARTICLE).states, exact.read(ARTICLE).states) < 0.15

    drafts = [SENTENCES[6], "The council grant at its on Friday."]
    critic, source = rounded.model.critic(), plain_words(SENTENCES[6])
    sound, broken = (critic.judge(source, plain_words(draft)) for draft in drafts)
    assert broken["ok"] < 0.5 and critic.config.threshold < sound["ok"]

    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(rounded.summarize, [ARTICLE] * 2, [Settings()] * 2)
    assert_true_trace(first)
    assert first.steps == second.steps
    assert rouge(first.summary, exact.summarize(ARTICLE, Settings()).summary, "en")["rouge1"].f > 50


def test_an_unknown_precision_is_refused(monkeypatch):
    monkeypatch.setenv(device.PRECISION, "half")
    with pytest.raises(InputError, match="EDITKSUM_PRECISION is 'half', but it takes auto or"):
        device.uses_int8()
