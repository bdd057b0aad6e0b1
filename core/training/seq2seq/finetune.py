"""Training a LoRA adapter or all the weights, with transformers' trainer."""

import hashlib
import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple, cast

import torch
from peft import LoraConfig, get_peft_model
from safetensors import SafetensorError
from transformers import PrinterCallback, Trainer, TrainerCallback, TrainingArguments

from core.device import training_device
from core.errors import InputError
from core.io.rows import Row
from core.io.whole import make_folder, write_whole
from core.summarizers.seq2seq.files import TOKENIZER_FILES, find_model
from core.summarizers.seq2seq.model import Seq2SeqModel
from core.summarizers.seq2seq.names import source_of
from core.training.seq2seq.validation import Validated, Validation, in_batches, tensors

RANK = 16
WARM_UP = 0.05  # share of the steps
SAVE_EVERY = 20  # steps
SAVE_ALL_EVERY = 200  # with all the weights, whose state is gigabytes
STATE = "resume"  # the folder of the trainer's checkpoints

Report = Callable[[str], None]


@dataclass(frozen=True)
class Plan:
    epochs: int
    batch_size: int
    learning_rate: float
    max_steps: int | None = None
    seed: int = 0
    all_weights: bool = False
    force: bool = False  # whether to write over whatever the folder holds


class Trained(NamedTuple):
    steps: int  # made in all
    device: str
    best: Validated | None  # the step that was kept, unless nothing validated it


@contextmanager
def _explaining_failed_writes() -> Iterator[None]:
    """torch and safetensors report a full disk with errors of their own, and not an `OSError`."""
    try:
        yield
    except (RuntimeError, SafetensorError) as error:
        if not any(sign in str(error) for sign in ("inline_container", "I/O error")):
            raise
        raise InputError(
            "Can't write the model's files: the disk may be full."
            " Make room, and run the same command to resume."
        ) from error


@_explaining_failed_writes()
def finetune(
    base: str,
    rows: Sequence[Row],
    held: Sequence[Row],
    out: Path,
    plan: Plan,
    report: Report,
    credit: str = "",
) -> Trained:
    """Train on `rows` and validate on `held`, or go on with the run that `out` holds.

    `credit` is a sentence for the model's card, on the data and its licence.
    """
    files = find_model(base)
    if files.adapter:
        raise InputError(f"{base} is an adapter itself. Give its base model as --base.")
    source = str(files.base) if Path(source_of(base)).is_dir() else source_of(base)
    folder = out / STATE / _fingerprint(source, rows, held, plan)
    checkpoint = _last_checkpoint(folder, out, plan.force)
    found = set(out.iterdir())
    arguments = _arguments(folder, len(rows), plan)
    say = report if arguments.should_save else lambda _: None

    model, size = Seq2SeqModel(files.base), math.ceil(plan.batch_size / arguments.world_size)
    batches, counts = in_batches(model, rows, size)
    say(f"Examples: {counts}")
    callbacks, validation = list[TrainerCallback]([_Progress(say)]), None
    if held and arguments.should_save:  # of several processes, the first validates
        unseen, counts = in_batches(model, held, size)
        say(f"Validation examples: {counts}")
        validation = Validation(model, unseen, folder / "best.pt", say)
        callbacks.append(validation)

    torch.manual_seed(plan.seed)
    network = _trainable(model, plan)
    weights = sum(weight.numel() for weight in network.parameters() if weight.requires_grad)
    device = str(arguments.device)
    if arguments.device.type == "cuda":
        device += f" ({torch.cuda.get_device_name(device)})"
    say(f"Training {weights:,} weights on {device}.")
    cpu, data = torch.device("cpu"), cast(Any, batches)
    trainer = Trainer(
        network, arguments, lambda one: tensors(model, one[0], cpu), data, callbacks=callbacks
    )
    trainer.remove_callback(PrinterCallback)  # it writes to standard output
    steps = trainer.train(checkpoint).global_step
    trained = Trained(steps, device, validation.best if validation else None)

    def loss(path: Path) -> str | None:
        return None if plan.force or path in found else "it appeared during the training"

    # The model's files are written last, so that a half-trained model is never loaded.
    if arguments.should_save:
        saved = _model_files(network, source, files.base if plan.all_weights else None)
        card = _card(source, len(rows), len(held), plan, trained)
        saved["README.md"] = f"{card}\n{credit}\n".encode()
        write_whole({out / name: data for name, data in saved.items()}, loss)
    return trained


def _arguments(folder: Path, rows: int, plan: Plan) -> TrainingArguments:
    steps = plan.epochs * math.ceil(rows / plan.batch_size)
    return TrainingArguments(
        str(folder),
        max_steps=min(steps, plan.max_steps or steps),
        per_device_train_batch_size=1,  # an item of the data set is a whole batch
        learning_rate=plan.learning_rate,
        warmup_steps=WARM_UP,
        seed=plan.seed,
        save_steps=SAVE_ALL_EVERY if plan.all_weights else SAVE_EVERY,
        save_total_limit=1,
        logging_steps=1,
        logging_nan_inf_filter=False,
        disable_tqdm=True,
        use_cpu=training_device().type == "cpu",
    )


def _trainable(model: Seq2SeqModel, plan: Plan) -> Any:
    """The network to train. An adapter's layers are added to `model.network` in place."""
    if plan.all_weights:
        return model.network.requires_grad_(True)
    lora = LoraConfig(
        task_type="SEQ_2_SEQ_LM", r=RANK, lora_alpha=2 * RANK, target_modules="all-linear"
    )
    return get_peft_model(model.network, lora)


class _Progress(TrainerCallback):
    """Reports the loss, saves at each epoch's end too, and stops a diverged run."""

    def __init__(self, report: Report) -> None:
        self.report, self.losses = report, list[float]()

    def on_train_begin(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        if state.global_step:
            self.report(f"Resuming after step {state.global_step:,}.")

    def on_step_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        control.should_save |= state.epoch.is_integer()

    def on_log(self, args: Any, state: Any, control: Any, **given: Any) -> None:
        if "loss" not in given["logs"]:
            return
        self.losses.append(given["logs"]["loss"])
        step, loss = state.global_step, fmean(self.losses)
        if not math.isfinite(loss):
            raise InputError(f"Training diverged at step {step:,}. Lower --learning-rate.")
        if control.should_save or not step % SAVE_EVERY:
            epoch = math.ceil(state.epoch)
            self.report(f"Step {step:,} of {state.max_steps:,}, epoch {epoch}: loss {loss:.3f}.")
            self.losses.clear()


def _fingerprint(source: str, rows: Sequence[Row], held: Sequence[Row], plan: Plan) -> str:
    """A hash of the data and settings that a resumed run must share. It may take more steps."""
    digest = hashlib.sha256(repr((source, plan.batch_size, plan.learning_rate, plan.seed)).encode())
    digest.update((b"all weights" if plan.all_weights else b"") + b"held" * len(held))
    for row in [*rows, *held]:
        digest.update(f"{row.text}\0{row.summary}\0".encode())
    return digest.hexdigest()[:16]


def _last_checkpoint(folder: Path, out: Path, force: bool) -> str | None:
    """Makes the run's `folder` in `out`, unless `out` holds anything else."""
    runs = {checkpoint.parent for checkpoint in folder.parent.glob("*/checkpoint-*")}
    remedy = "Choose another --out, or give --force."
    if not force and runs - {folder}:
        raise InputError(f"{out} holds a run with another base, data or settings. {remedy}")
    if not force and not runs and any(file.name != STATE for file in out.glob("*")):
        raise InputError(f"{out} is not empty, and holds no run to resume. {remedy}")
    make_folder(out)
    make_folder(folder)
    # This file is written last, so a checkpoint that a kill cut short lacks it, or its end.
    states = folder.glob("checkpoint-*/trainer_state.json")
    whole = (str(file.parent) for file in states if file.read_text().endswith("\n}\n"))
    return max(whole, key=lambda name: int(name.rpartition("-")[2]), default=None)


def _model_files(network: Any, source: str, base: Path | None) -> dict[str, bytes]:
    """An adapter's files or, given the `base` whose tokenizer it takes, a whole model's."""
    if base:
        network.config.use_cache = True  # the trainer turned it off
        for limit in ("min_length", "min_new_tokens", "max_length", "max_new_tokens"):
            setattr(network.generation_config, limit, None)  # it has learnt a length of its own
    else:
        network.peft_config["default"].base_model_name_or_path = source
    with TemporaryDirectory() as staged:
        network.save_pretrained(staged, save_embedding_layers=False)
        tokenizer = [base / name for name in TOKENIZER_FILES] if base else []
        files = filter(Path.exists, [*tokenizer, *Path(staged).iterdir()])
        return {file.name: file.read_bytes() for file in files}


def _card(source: str, examples: int, held: int, plan: Plan, trained: Trained) -> str:
    title, kind = "A LoRA adapter for summaries", f"Rank {RANK}, on `{source}`"
    if plan.all_weights:
        title, kind = "A fine-tuned summariser", f"All the weights of `{source}`"
    kept = "Nothing was held out, so this is the last step."
    if trained.best:
        kept = f"This is step {trained.best.step:,}, the best on {held:,} others: {trained.best}."
    return (
        f"# {title}\n\n{kind}. `editksum finetune` trained it on {examples:,} examples for "
        f"{trained.steps:,} steps, in batches of {plan.batch_size}, at a learning rate of "
        f"{plan.learning_rate:g}, with seed {plan.seed}, on {trained.device}. {kept}\n"
    )
