"""A seq2seq model's examples, and validating on them as it trains, to keep its best step."""

import math
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
import torch
from tqdm import tqdm
from transformers import TrainerCallback

from core.io.rows import Row
from core.metrics.rouge import rouge
from core.model.tensors import pad
from core.summarizers.seq2seq.model import Seq2SeqModel
from core.text.language import detect_language
from core.training.cache import cache_file
from core.training.objective import IGNORED

MAX_SUMMARY_TOKENS = 256
FEWEST_VALIDATIONS = 4  # of a run of few epochs

Batch = list[tuple[Row, np.ndarray, np.ndarray]]  # each row, its text's tokens and its summary's


def in_batches(model: Seq2SeqModel, rows: Sequence[Row], size: int) -> tuple[list[Batch], str]:
    """Batches of articles of about one length, and a line that counts the rows and what was cut."""
    limit = min(MAX_SUMMARY_TOKENS, model.window)
    examples, cut_articles, cut_summaries = Batch(), 0, 0
    for row in tqdm(rows, desc="Tokenising", unit="row", leave=False, disable=None):
        article, summary = model.encode_article(row.text), model.encode(row.summary or "", limit)
        examples.append((row, np.array(article.ids, np.int32), np.array(summary.ids, np.int32)))
        cut_articles += article.cut
        cut_summaries += summary.cut
    examples.sort(key=lambda example: len(example[1]))
    return [examples[at : at + size] for at in range(0, len(examples), size)], (
        f"{len(rows):,}. Articles cut to {model.window:,} tokens: {cut_articles:,}. "
        f"Summaries cut to {limit}: {cut_summaries:,}."
    )


def tensors(model: Seq2SeqModel, batch: Batch, device: torch.device) -> dict[str, torch.Tensor]:
    _, articles, summaries = zip(*batch, strict=True)
    return model.inputs(articles, device) | {"labels": pad(summaries, device, IGNORED).long()}


class Validated(NamedTuple):
    step: int
    loss: float  # a token
    rouge1: float
    rouge2: float
    rougeL: float

    def __str__(self) -> str:
        figures = "validation loss {:.3f}, ROUGE-1 {:.1f}, ROUGE-2 {:.1f}, ROUGE-L {:.1f}"
        return figures.format(*self[1:])


class Validation(TrainerCallback):
    """Validates during training, and keeps the weights with the lowest loss in `file`.

    The trainer's own `load_best_model_at_end` would need a second checkpoint, optimiser and all.
    """

    def __init__(
        self, model: Seq2SeqModel, batches: list[Batch], file: Path, report: Callable[[str], None]
    ) -> None:
        self.model, self.batches, self.file, self.report = model, batches, file, report
        self.best = Validated(*torch.load(file, "cpu")["best"]) if file.exists() else None

    def on_train_begin(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        if not state.global_step:
            self.report(f"Before training: {self._measure(0)}.")

    def on_step_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        step, part = state.global_step, math.ceil(state.max_steps / FEWEST_VALIDATIONS)
        part_ends = state.num_train_epochs < FEWEST_VALIDATIONS and not step % part
        if not (state.epoch.is_integer() or part_ends or step >= state.max_steps):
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

    def on_train_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        if self.best:
            weights = torch.load(self.file, "cpu")["weights"]
            self.model.network.load_state_dict(weights, strict=False)

    @torch.no_grad()
    def _measure(self, step: int) -> Validated:
        """The loss, and the ROUGE of greedy summaries up to twice the longest reference."""
        network, loss, tokens, scores = self.model.network.eval(), 0.0, 0, []
        for batch in self.batches:
            rows, articles, summaries = zip(*batch, strict=True)
            count, inputs = sum(map(len, summaries)), tensors(self.model, batch, network.device)
            loss, tokens = loss + count * network(**inputs).loss.item(), tokens + count
            most = min(2 * max(map(len, summaries)), self.model.window) - 1
            written = self.model.tokenizer.decode_batch(self.model.write(articles, 0, most))
            for row, summary in zip(rows, written, strict=True):
                scores.append(rouge(summary, row.summary or "", detect_language(row.text)))
        network.train()
        means = (fmean(score[key].f for score in scores) for key in Validated._fields[2:])
        return Validated(step, loss / tokens, *means)
