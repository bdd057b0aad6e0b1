"""The rewriter's styles: where a new one starts, and what `REWORDED` and a repair learn from."""

import random
from collections import Counter

import pytest
import torch
import toy_task

from core.io.whole import make_folder, write_whole
from core.model.checkpoint import build_model, checkpoint_files
from core.model.config import ModelConfig
from core.training.corpora import Pair
from core.training.rewriter.objective import RewriterObjective, prepare
from core.training.rewriter.pairs import HEADLINE, REWORDED
from core.training.trainer import STYLES, _copy_weights

TEXT = "The grey hen has chased a cart near the barn, police said."
SHORTENED = "The hen has chased a cart."
NEW_WORD = "The hen has chased a cart at the barn."
REORDERED = "Police said the hen has chased a cart."


def rewriter_config(styles, **fields):
    paths = [{"style": styles[0]}, *[{"style": "repair", "repairs": True}] * ("repair" in styles)]
    return ModelConfig(heads="rewriter", styles=styles, paths=paths, **fields)


def saved(model, tmp_path):
    start = make_folder(tmp_path / "start")
    write_whole({start / name: data for name, data in checkpoint_files(model).items()})
    return start


def test_a_known_style_keeps_its_weights_and_a_new_one_starts_as_the_first(tmp_path):
    toy_task.make(tmp_path)
    toy = {"backbone": str(tmp_path / "bert"), "writer": str(tmp_path / "distilbert")}
    begun, model = (
        build_model(rewriter_config(styles, encoder_layers=[1], decoder_layers=2, **toy))
        for styles in (["news", "headline"], ["headline", REWORDED, "news"])
    )
    begun.state_dict()[STYLES][:] = torch.tensor([[1.0], [2.0]])
    _copy_weights(saved(begun, tmp_path), model)
    assert [set(row) for row in model.state_dict()[STYLES].tolist()] == [{2}, {1}, {1}]


def test_reworded_learns_from_the_first_style_s_pairs_that_do_more_than_shorten(
    tmp_path, monkeypatch
):
    monkeypatch.setenv("EDITKSUM_CACHE", str(tmp_path))
    written = [SHORTENED, NEW_WORD, REORDERED]
    pairs = [Pair(TEXT, summary, style) for style in ("news", "other") for summary in written]

    def counts(*styles):
        """How often each style has each of the written sentences."""
        config = rewriter_config(list(styles), vocabulary=TEXT.lower().split())
        found = Counter(
            (pair.style, pair.reference)
            for pair in prepare(pairs, config, 600, torch.device("cpu"))
        )
        spelled = [sentence.lower().replace(".", " .") for sentence in written]
        return [[found[style, each] for each in spelled] for style in ("news", "other", REWORDED)]

    assert counts("news", "other") == [[1, 1, 2], [1, 1, 2], [0, 0, 0]]
    assert counts("news", "other", REWORDED) == [[1, 1, 2], [1, 1, 2], [0, 1, 2]]


def test_a_lora_stays_with_its_layer_when_more_layers_are_adapted(tmp_path):
    toy_task.make(tmp_path)
    toy = {"backbone": str(tmp_path / "bert"), "writer": str(tmp_path / "distilbert")}
    toy |= {"encoder_layers": [1], "decoder_layers": 2}
    begun, model = (build_model(rewriter_config(["news"], plain_layers=n, **toy)) for n in (1, 0))
    begun.rewriter.body.lora[0][0].up.data += 1
    _copy_weights(saved(begun, tmp_path), model)
    assert [layer[0].up.max().item() for layer in model.rewriter.body.lora] == [0, 1]


@pytest.mark.parametrize(
    ("style", "passes", "learns"),
    [("news", False, True), ("news", True, False), (HEADLINE, False, False)],
)
def test_a_repair_is_learnt_from_the_sentences_that_the_check_refuses(
    tmp_path, monkeypatch, style, passes, learns
):
    toy_task.make(tmp_path)
    monkeypatch.setenv("EDITKSUM_CACHE", str(tmp_path))
    monkeypatch.setattr("core.training.rewriter.objective.SHARED", 0)
    monkeypatch.setattr("core.model.rewriter.check.lost_meaning", lambda *_: None)
    toy = {"backbone": str(tmp_path / "bert"), "writer": str(tmp_path / "distilbert")}
    toy |= {"encoder_layers": [1], "decoder_layers": 2, "min_fluency": -1000 if passes else 1}
    config = rewriter_config([style, "repair"], vocabulary=TEXT.lower().split(), **toy)
    torch.manual_seed(0)
    model = build_model(config)
    pairs = prepare([Pair(TEXT, REORDERED, style)], config, 600, torch.device("cpu"))
    sum(RewriterObjective(model)(pairs, random.Random(0)).values()).backward()
    own, repair = model.rewriter.body.style.grad.abs().sum(1).tolist()
    assert own > 0 and (repair > 0) == learns
