"""Validating a seq2seq model as it trains, and keeping its best step."""

import math
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

import torch
from transformers import TrainerCallback

from core.metrics.rouge import rouge
from core.summarizers.seq2seq.model import Seq2SeqModel
from core.text.language import detect_language
from core.training.cache import cache_file
from core.training.objective import IGNORED
from core.training.seq2seq.batches import Example, tensors

FEWEST_VALIDATIONS = 4  # of a run of few epochs
_ROUGE = ("rouge1", "rouge2", "rougeL")


class Validated(NamedTuple):
    step: int
    loss: float  # a token
    rouge1: float
    rouge2: float
    rougeL: float

    def __str__(self) -> str:
        return (
            f"validation loss {self.loss:.3f}, ROUGE-1 {self.rouge1:.1f}, "
            f"ROUGE-2 {self.rouge2:.1f}, ROUGE-L {self.rougeL:.1f}"
        )


class Validation(TrainerCallback):
    """Validates during training, and keeps the weights with the lowest loss in `file`.

    The trainer's own `load_best_model_at_end` would delete the checkpoint to go on from.
    """

    def __init__(
        self,
        model: Seq2SeqModel,
        batches: Sequence[Sequence[Example]],
        file: Path,
        report: Callable[[str], None],
    ) -> None:
        self.model, self.batches, self.file, self.report = model, batches, file, report
        self.best = Validated(*self._saved()["best"]) if file.exists() else None

    def on_train_begin(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        if not state.global_step:
            self.report(f"Before training: {self._measure(0)}.")

    def on_step_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        step, last = state.global_step, state.max_steps
        part_ends = state.num_train_epochs < FEWEST_VALIDATIONS and not step % math.ceil(
            last / FEWEST_VALIDATIONS
        )
        if not (state.epoch.is_integer() or part_ends or step >= last):
            return
        found = self._measure(step)
        if found.loss < (self.best.loss if self.best else math.inf):
            named = self.model.network.named_parameters()
            weights = {name: weight.detach() for name, weight in named if weight.requires_grad}
            with cache_file(self.file) as file:
                torch.save({"best": tuple(found), "weights": weights}, file)
            self.best = found
        mark = ", the best so far" if found == self.best else ""
        self.report(f"After step {step:,}: {found}{mark}.")

    def restore_best(self) -> None:
        if self.best:
            self.model.network.load_state_dict(self._saved()["weights"], strict=False)

    def _saved(self) -> dict[str, Any]:
        return torch.load(self.file, map_location="cpu", weights_only=True)

    @torch.no_grad()
    def _measure(self, step: int) -> Validated:
        network, loss, tokens, scores = self.model.network.eval(), 0.0, 0, []
        for batch in self.batches:
            inputs = {k: v.to(network.device) for k, v in tensors(batch, self.model.pad).items()}
            count = int((inputs["labels"] != IGNORED).sum())
            loss, tokens = loss + count * network(**inputs).loss.item(), tokens + count
            for (row, _, _), summary in zip(batch, self._write(**inputs), strict=True):
                scores.append(rouge(summary, row.summary or "", detect_language(row.text)))
        network.train()
        return Validated(step, loss / tokens, *(fmean(s[key].f for s in scores) for key in _ROUGE))

    def _write(self, labels: torch.Tensor, **articles: torch.Tensor) -> list[str]:
        """Greedily, to save time, and up to twice the length of the longest reference."""
        written = self.model.network.generate(
            **articles,
            min_length=0,
            max_length=min(2 * labels.shape[1], self.model.window),
            do_sample=False,
            num_beams=1,
            length_penalty=1.0,
            early_stopping=False,
            no_repeat_ngram_size=3,
            use_cache=True,
        )
        return self.model.tokenizer.decode_batch(written.tolist())
