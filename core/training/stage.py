"""One stage's optimisation loop: seeded, validated as it goes, and resumable."""

import random
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import torch
from accelerate import Accelerator
from tqdm import tqdm

from core.training.cache import cache_file
from core.training.objective import E, Objective
from core.training.recipe import Stage

SAVE_EVERY = 50  # steps: the most that a kill can lose
WARM_UP = 0.05


def run_stage(
    objective: Objective[Any, E],
    stage: Stage,
    train: Sequence[E],
    validation: Sequence[E],
    seed: int,
    state_file: Path,
    accelerator: Accelerator,
    on_best: Callable[[], None],
) -> None:
    """Leaves `objective` with the weights that validated best.

    Every random choice of a step follows from the seed and the step's number, so a resumed
    run ends exactly where an unbroken one would.
    """
    name = objective.stage.capitalize()
    optimizer = torch.optim.AdamW(
        objective.parameters(), betas=(0.9, 0.98), weight_decay=stage.weight_decay, fused=True
    )
    state: dict[str, Any] = {"step": 0, "best_score": -1.0}
    if state_file.exists():
        state = torch.load(state_file, map_location="cpu", weights_only=True)
        objective.load_state_dict(state["weights"])
        optimizer.load_state_dict(state["optimizer"])
    wrapped, optimizer = accelerator.prepare(objective, optimizer)

    @cache
    def epoch(number: int) -> list[list[E]]:
        return _batches(train, stage.batch, random.Random(f"{seed} {name} epoch {number}"))

    checks = {stage.steps * (i + 1) // stage.validations for i in range(stage.validations)}
    steps = range(state["step"] + 1, stage.steps + 1)
    quiet = not accelerator.is_main_process
    bar = tqdm(steps, name, stage.steps, initial=state["step"], mininterval=5, disable=quiet)
    recent: dict[str, float] = defaultdict(float)
    for step in bar:
        draw = (step - 1) * accelerator.num_processes + accelerator.process_index
        number, index = divmod(draw, len(epoch(0)))
        rng = random.Random(f"{seed} {name} batch {draw}")
        torch.manual_seed(rng.getrandbits(32))
        for group in optimizer.param_groups:
            rising, falling = step / (WARM_UP * stage.steps), 1.02 - step / stage.steps
            group["lr"] = stage.learning_rate * min(rising, falling)

        wrapped.train()
        losses = wrapped(epoch(number)[index], rng)
        accelerator.backward(sum(losses.values()))
        accelerator.clip_grad_norm_(objective.parameters(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        for key, loss in losses.items():
            recent[key] += (loss.item() - recent[key]) / min(step - steps.start + 1, 50)
        bar.set_postfix({key: f"{value:.3f}" for key, value in recent.items()}, refresh=False)

        if step in checks:
            objective.eval()
            figures = objective.validate(validation)
            score = sum(figures.values())
            best = score >= state["best_score"] - objective.near_tie
            if not quiet:
                mark = ", the best so far" if best else ""
                bar.write(f"{name}, step {step}: {listed_figures(figures)}{mark}", bar.fp)
            if best:
                weights = {key: value.clone() for key, value in objective.state_dict().items()}
                state |= {"best_score": max(score, state["best_score"]), "best": weights}
                on_best()
        if (step in checks or step % SAVE_EVERY == 0) and not quiet:
            state |= {"weights": objective.state_dict(), "optimizer": optimizer.state_dict()}
            with cache_file(state_file) as file:
                torch.save(state | {"step": step}, file)
    objective.load_state_dict(state["best"])
    objective.eval()


def listed_figures(figures: dict[str, float]) -> str:
    return ", ".join(f"{name} {value:.2f}" for name, value in figures.items())


def _batches(examples: Sequence[E], size: int, rng: random.Random) -> list[list[E]]:
    """Batches of examples of about one length, in random order."""
    ordered = sorted(examples, key=lambda e: len(e) * rng.uniform(0.85, 1.15))
    batches = [ordered[at : at + size] for at in range(0, len(ordered), size)]
    rng.shuffle(batches)
    return batches
