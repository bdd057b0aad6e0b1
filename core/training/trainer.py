"""`editksum train`: prepare the corpora, run the design's stages, and calibrate."""

import hashlib
import re
import sys
from collections.abc import Callable, Sequence, Sized
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import torch
from accelerate import Accelerator, DistributedDataParallelKwargs

from core.device import has_bf16, training_device
from core.errors import InputError
from core.io.checkpoint_folder import CheckpointFolder
from core.model.base import EditKSum
from core.model.checkpoint import build_model, checkpoint_files, load_checkpoint
from core.model.config import (
    CONFIG_FILE,
    CRITIC_FILE,
    AdapterConfig,
    ModelConfig,
    RewriterConfig,
    find_checkpoint,
    find_critic,
    read_config,
)
from core.model.critic import Critic
from core.model.tensors import half_weights, load_weights
from core.training import paper
from core.training.anchored import objectives as anchored
from core.training.cache import cache_folder
from core.training.corpora import Corpus, Pair, read_pairs
from core.training.critic import CriticObjective, labelled_draft
from core.training.distillation import distil
from core.training.examples import LONG_WORDS
from core.training.holdout import ONE_IN, hold_out, without
from core.training.language import check_articles, check_backbone
from core.training.objective import Design, Objective, Prepare
from core.training.recipe import CriticRecipe, Recipe, read_recipe
from core.training.rewriter import objective as rewriter
from core.training.stage import listed_figures, run_stage

DESIGNS: dict[str, Design] = {
    "paper": paper.DESIGN,
    "rewriter": rewriter.DESIGN,
    **anchored.DESIGNS,
}
LORA = re.compile(r"(?<=^rewriter\.body\.lora\.)\d+")  # its number, above the plain layers
HELD_OUT = 400  # the most articles of one corpus

Corpora = dict[str, list[list[Pair]]]  # by split, the pairs of each corpus


class Data(NamedTuple):
    """One stage's examples."""

    train: Sequence[Sized]
    validation: Sequence[Sized]
    key: str  # a digest of the corpora that they come from


def train(recipe_file: Path, out: Path | None = None, force: bool = False) -> Path:
    """Write a checkpoint to `out`, by default the recipe's folder. Run it again to resume."""
    recipe = read_recipe(recipe_file)
    find = find_critic if isinstance(recipe, CriticRecipe) else find_checkpoint
    start = find(recipe.init) if recipe.init else None
    folder = CheckpointFolder(recipe_file, out, force)
    out = folder.path
    device = training_device()
    accelerator = Accelerator(
        cpu=device.type == "cpu",
        mixed_precision="bf16" if has_bf16(device) else "no",
        kwargs_handlers=[DistributedDataParallelKwargs(find_unused_parameters=True)],
    )

    def save(files: dict[str, bytes]) -> None:
        if accelerator.is_main_process:
            folder.write(files)

    def run(objective: Objective, data: Data, on_best: Callable[[], None]) -> None:
        # The state's name is a hash of all that the stage depends on, so a change starts afresh.
        later = {"editor"} if objective.stage == "extractor" else set()
        settings = recipe.model_dump_json(exclude={"delete_biases", "insert_biases", *later})
        key = f"{settings} {data.key} {out.resolve()} {accelerator.num_processes}".encode()
        key += b"".join(path.read_bytes() for path in start.glob("*.safetensors")) if start else b""
        name = f"{hashlib.sha256(key).hexdigest()[:24]}-{objective.stage}.pt"
        stage, state = getattr(recipe, objective.stage), cache_folder() / "runs" / name
        run_stage(objective, stage, *data[:2], recipe.seed, state, accelerator, on_best)

    if isinstance(recipe, CriticRecipe):
        _train_critic(recipe, start, accelerator, run, save)
    else:
        _train_model(recipe, start, accelerator, run, save)
    accelerator.end_training()
    return out


RunStage = Callable[[Objective, Data, Callable[[], None]], None]
Save = Callable[[dict[str, bytes]], None]


def _train_model(
    recipe: Recipe, start: Path | None, accelerator: Accelerator, run: RunStage, save: Save
) -> None:
    design = DESIGNS[recipe.model.design]
    distilled = start and read_config(start).heads == "rewriter"
    if distilled and recipe.extractor and recipe.editor and not recipe.editor.train:
        # People's summaries go too many ways at once, and would undo the distillation.
        _say(f"The editor of {recipe.init} is kept. To train it too, give [editor] its own train.")
        recipe = recipe.model_copy(update={"editor": None})
    with accelerator.main_process_first():
        data, config = _prepare(recipe, design)
    torch.manual_seed(recipe.seed)
    model = build_model(config)
    if start:
        _copy_weights(start, model)
    model.move_to(accelerator.device)

    *earlier, last = (o for make in design.objectives if (o := make(model)).stage in data)
    for objective in earlier:
        run(objective, data[objective.stage], lambda: None)
        objective.calibrate(data[objective.stage].validation)
    examples, validation, key = data[last.stage]
    few = validation[:: max(1, len(validation) // design.validation_rows)]
    run(last, Data(examples, few, key), lambda: save(checkpoint_files(model)))
    last.calibrate(few)
    if isinstance(config, AdapterConfig):
        _calibrate_biases(last, config, recipe, few)
    save(checkpoint_files(model))


def _train_critic(
    recipe: CriticRecipe, start: Path | None, accelerator: Accelerator, run: RunStage, save: Save
) -> None:
    corpora = _read_corpora(recipe.train, recipe.validation)
    torch.manual_seed(recipe.seed)
    critic = Critic(recipe.model)
    if start:
        load_weights(critic, start / CRITIC_FILE)
    critic.move_to(accelerator.device)
    config = {CONFIG_FILE: f"{recipe.model.model_dump_json(indent=1)}\n".encode()}
    data = _examples(corpora, lambda pairs, _: [labelled_draft(pair, critic) for pair in pairs])
    run(CriticObjective(critic), data, lambda: save(config | {CRITIC_FILE: half_weights(critic)}))


def _copy_weights(start: Path, model: EditKSum) -> None:
    begun = load_checkpoint(start)
    old, new, weights = begun.config, model.config, begun.state_dict()
    if old.backbone != new.backbone:
        _say(f"{start.name} was trained on {old.backbone}, not on the recipe's backbone.")
    if old.vocabulary != new.vocabulary and new.heads != "rewriter":
        weights = {key: value for key, value in weights.items() if "prior" not in key}
    if isinstance(old, RewriterConfig) and isinstance(new, RewriterConfig):
        shift = old.plain_layers - new.plain_layers  # A LoRA stays with its layer.
        weights = {LORA.sub(lambda n: str(int(n[0]) + shift), k): v for k, v in weights.items()}
        if old.backbone != new.backbone:  # Its editor doesn't read the backbone, and can stay.
            weights = {k: v for k, v in weights.items() if not k.startswith("extractor.")}
    try:
        model.load_state_dict(weights, strict=False)
    except RuntimeError as error:
        raise InputError(f"The recipe's model has other sizes than {start.name}.") from error


def _prepare(recipe: Recipe, design: Design) -> tuple[dict[str, Data], ModelConfig]:
    """The examples of each stage that the recipe has, and the config with their vocabulary."""
    corpora = _read_corpora(recipe.train, recipe.validation)
    check_articles(sum(corpora["train"], []), recipe.model)
    check_backbone(recipe.model)
    _say(f"Training on {training_device()}, over the backbone {recipe.model.backbone}.")
    if recipe.teacher:
        taught = cache_folder() / "taught"
        corpora["train"] = [distil(pairs, recipe.teacher, taught) for pairs in corpora["train"]]
    config = recipe.model.model_copy()

    def examples(prepare: Prepare, corpora: Corpora) -> Data:
        limits = {"train": recipe.max_words, "validation": LONG_WORDS}
        return _examples(corpora, lambda pairs, split: prepare(pairs, config, limits[split]))

    if not design.prepare_sentences:
        shared = examples(design.prepare, corpora)
        config.vocabulary = design.vocabulary(shared.train, recipe.vocabulary)
        return {"extractor": shared, "editor": shared}, config
    if recipe.vocabulary:
        config.vocabulary = design.vocabulary(sum(corpora["train"], []), recipe.vocabulary)
    data = {"extractor": examples(design.prepare, corpora)} if recipe.extractor else {}
    if editor := recipe.editor:
        own = _read_corpora(editor.train, editor.validation) if editor.train else corpora
        data["editor"] = examples(design.prepare_sentences, own)
    return data, config


def _examples(corpora: Corpora, prepare: Callable[[list[Pair], str], Sequence[Any]]) -> Data:
    training, validation = (
        [example for pairs in corpora[split] for example in prepare(pairs, split)]
        for split in ("train", "validation")
    )
    if not training or not validation:
        raise InputError("The recipe's corpora have no row with both a text and a summary.")
    return Data(training, validation, hashlib.sha256(repr(corpora).encode()).hexdigest())


def _read_corpora(train: Sequence[Corpus], validate: Sequence[Corpus]) -> Corpora:
    training = [read_pairs(corpus, "train") for corpus in train]
    validation = [read_pairs(corpus, "validation") for corpus in validate]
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


def _calibrate_biases(
    editor: Objective, config: AdapterConfig, recipe: Recipe, examples: Sequence[Sized]
) -> None:
    pairs = list(product(recipe.delete_biases, recipe.insert_biases))

    def score(biases: tuple[float, float]) -> float:
        config.delete_bias, config.insert_bias = biases
        figures = editor.validate(examples)
        _say(f"Biases {biases}: {listed_figures(figures)}")
        return sum(figures.values())

    config.delete_bias, config.insert_bias = max(pairs, key=score) if pairs[1:] else pairs[0]


def _say(message: str) -> None:
    print(message, file=sys.stderr)
