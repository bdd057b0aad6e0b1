"""What a rewriter takes over from the checkpoint that it starts from."""

import toy_task

from core.io.whole import make_folder, write_whole
from core.model.checkpoint import build_model, checkpoint_files
from core.model.config import RewriterConfig
from core.training.trainer import _copy_weights


def saved(model, tmp_path):
    start = make_folder(tmp_path / "start")
    write_whole({start / name: data for name, data in checkpoint_files(model).items()})
    return start


def test_a_lora_stays_with_its_layer_when_more_layers_are_adapted(tmp_path):
    toy_task.make(tmp_path)
    toy = {"backbone": str(tmp_path / "bert"), "writer": str(tmp_path / "distilbert")}
    toy |= {"encoder_layers": [1], "decoder_layers": 2}
    begun, model = (build_model(RewriterConfig(plain_layers=n, **toy)) for n in (1, 0))
    begun.rewriter.body.lora[0][0].up.data += 1
    _copy_weights(saved(begun, tmp_path), model)
    assert [layer[0].up.max().item() for layer in model.rewriter.body.lora] == [0, 1]
