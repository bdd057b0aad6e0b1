"""`editksum train`: prepare the corpora, run the design's stages, and calibrate."""

import hashlib
import re
import sys
from collections.abc import Sequence
from itertools import product
from pathlib import Path

import torch
from accelerate import Accelerator, DistributedDataParallelKwargs

from core.device import has_bf16, training_device
from core.errors import InputError
from core.io.checkpoint_folder import CheckpointFolder
from core.model.base import EditKSum
from core.model.checkpoint import build_model, checkpoint_files, load_checkpoint
from core.model.config import ModelConfig, find_checkpoint, read_config
from core.training import paper
from core.training.anchored import objectives as anchored
from core.training.cache import cache_folder
from core.training.corpora import Pair, read_pairs
from core.training.distillation import distil
from core.training.examples import LONG_WORDS
from core.training.holdout import ONE_IN, hold_out, without
from core.training.language import check_articles, check_backbone
from core.training.objective import Design, Objective, Referenced
from core.training.recipe import Recipe, read_recipe
from core.training.rewriter import objective as rewriter
from core.training.stage import run_stage

DESIGNS: dict[str, Design] = {
    "paper": paper.DESIGN,
    "rewriter": rewriter.DESIGN,
    **anchored.DESIGNS,
}
STYLES = "rewriter.body.style"  # the weights that have a row for each style
LORA = re.compile(r"(?<=^rewriter\.body\.lora\.)\d+")  # its number, above the plain layers
HELD_OUT = 400  # the most articles of one corpus


def train(recipe_file: Path, out: Path | None = None, force: bool = False) -> Path:
    """Write a checkpoint to `out`, by default the recipe's folder. Run it again to resume."""
    recipe = read_recipe(recipe_file)
    design, start = DESIGNS[recipe.model.design], _starting_checkpoint(recipe)
    folder = CheckpointFolder(recipe_file, out, force)
    out = folder.path
    device = training_device()
    accelerator = Accelerator(
        cpu=device.type == "cpu",
        mixed_precision="bf16" if has_bf16(device) else "no",
        kwargs_handlers=[DistributedDataParallelKwargs(find_unused_parameters=True)],
    )
    with accelerator.main_process_first():
        training, validation, config, data_key = _prepare(recipe, design, accelerator.device)

    torch.manual_seed(recipe.seed)
    model = build_model(config)
    if start:
        _copy_weights(start, model)
    model.move_to(accelerator.device)

    def save() -> None:
        if accelerator.is_main_process:
            folder.write(checkpoint_files(model))

    def run(objective: Objective, checked: Sequence[Referenced], last: bool) -> None:
        # The state's name is a hash of all that the stage depends on, so a change starts afresh.
        ignored = {"delete_biases", "insert_biases"} | (set() if last else {"editor"})
        settings = recipe.model_dump_json(exclude=ignored)
        key = f"{settings} {data_key} {out.resolve()} {accelerator.num_processes}".encode()
        key += b"".join(path.read_bytes() for path in start.glob("*.safetensors")) if start else b""
        name = f"{hashlib.sha256(key).hexdigest()[:24]}-{objective.stage}.pt"
        stage, state = getattr(recipe, objective.stage), cache_folder() / "runs" / name
        on_best = save if last else lambda: None
        run_stage(objective, stage, training, checked, recipe.seed, state, accelerator, on_best)

    *earlier, editor = (make(model) for make in design.objectives)
    for objective in earlier:
        run(objective, validation, last=False)
    few = validation[:: max(1, len(validation) // design.validation_rows)]
    run(editor, few, last=True)
    editor.calibrate(few)
    _calibrate_biases(editor, recipe, few)
    save()
    accelerator.end_training()
    return out


def _starting_checkpoint(recipe: Recipe) -> Path | None:
    if recipe.init is None or (folder := find_checkpoint(recipe.init)) is None:
        return None
    begun = read_config(folder)
    heads = begun.heads, recipe.model.heads
    if heads[0] != heads[1] and heads != ("anchored", "rewriter"):  # those two share an extractor
        raise InputError(f"The recipe's model has other heads than {recipe.init}.")
    if begun.backbone != recipe.model.backbone:
        _say(f"{recipe.init} was trained on {begun.backbone}, not on the recipe's backbone.")
    return folder


def _copy_weights(start: Path, model: EditKSum) -> None:
    begun = load_checkpoint(start)
    weights = begun.state_dict()
    if begun.config.vocabulary != model.config.vocabulary:
        weights = {key: value for key, value in weights.items() if "prior" not in key}
    if STYLES in weights:  # A new style starts as the checkpoint's first.
        known = {style: row for row, style in enumerate(begun.config.styles)}
        weights[STYLES] = weights[STYLES][[known.get(style, 0) for style in model.config.styles]]
    shift = begun.config.plain_layers - model.config.plain_layers  # A LoRA stays with its layer.
    weights = {LORA.sub(lambda n: str(int(n[0]) + shift), k): v for k, v in weights.items()}
    try:
        model.load_state_dict(weights, strict=False)
    except RuntimeError as error:
        raise InputError(f"The recipe's model has other sizes than {start.name}.") from error


def _prepare(
    recipe: Recipe, design: Design, device: torch.device
) -> tuple[list[Referenced], list[Referenced], ModelConfig, str]:
    """The training and validation examples, the config with their vocabulary, and a digest."""
    corpora = _read_corpora(recipe)
    check_articles(sum(corpora["train"], []), recipe.model)
    check_backbone(recipe.model)
    _say(f"Training on {device}, over the backbone {recipe.model.backbone}.")
    if recipe.teacher:
        taught = cache_folder() / "taught"
        corpora["train"] = [distil(pairs, recipe.teacher, taught) for pairs in corpora["train"]]
    config = recipe.model.model_copy()
    if design.lexicon:
        config.vocabulary = design.lexicon(sum(corpora["train"], []), recipe.vocabulary)
    training, validation = (
        [
            example
            for pairs in corpora[split]
            for example in design.prepare(pairs, config, limit, device)
        ]
        for split, limit in (("train", recipe.max_words), ("validation", LONG_WORDS))
    )
    if not training or not validation:
        raise InputError("The recipe's corpora have no row with both a text and a summary.")
    if design.vocabulary:
        config.vocabulary = design.vocabulary(training, recipe.vocabulary)
    return training, validation, config, hashlib.sha256(repr(corpora).encode()).hexdigest()


def _read_corpora(recipe: Recipe) -> dict[str, list[list[Pair]]]:
    """By split, the pairs of each corpus."""
    training = [read_pairs(corpus, "train") for corpus in recipe.train]
    validation = [read_pairs(corpus, "validation") for corpus in recipe.validation]
    if not validation:
        validation = [hold_out(pairs, HELD_OUT) for pairs in training]
        if not (held := sum(validation, [])):
            raise InputError(
                f"A corpus of under {ONE_IN} articles is too small to hold some out. "
                "Add rows, or give the recipe a validation corpus."
            )
        training = [without(pairs, held) for pairs in training]
        _say(f"Rows to train on: {sum(map(len, training)):,}. Held out to validate: {len(held):,}.")
    return {"train": training, "validation": validation}


def _calibrate_biases(editor: Objective, recipe: Recipe, examples: Sequence[Referenced]) -> None:
    config, pairs = editor.model.config, list(product(recipe.delete_biases, recipe.insert_biases))

    def score(biases: tuple[float, float]) -> float:
        config.delete_bias, config.insert_bias = biases
        one, two = editor.validate(examples)
        _say(f"Biases {biases}: ROUGE-1 {one:.2f}, ROUGE-2 {two:.2f}")
        return one + two

    config.delete_bias, config.insert_bias = max(pairs, key=score) if pairs[1:] else pairs[0]


def _say(message: str) -> None:
    print(message, file=sys.stderr)
