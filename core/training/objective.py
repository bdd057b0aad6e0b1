"""What the trainer needs of a design: its examples, and an objective for each stage."""

import random
from collections.abc import Callable, Iterable, Sequence, Sized
from itertools import cycle
from statistics import fmean
from typing import Any, Generic, NamedTuple, TypeVar

import torch
from torch import Tensor, nn

from core.metrics.rouge import rouge
from core.model.base import EditKSum, Source
from core.model.selection.keywords import Candidates
from core.summarizers.base import Settings, Start
from core.summarizers.editor import EditSummarizer
from core.text.language import Language
from core.training.corpora import Pair
from core.training.examples import Example

IGNORED = -100  # the label that cross-entropy skips

T = TypeVar("T", bound=nn.Module)
M = TypeVar("M", bound=EditKSum)
E = TypeVar("E", bound=Sized)  # Batches are made of examples of about one length.
A = TypeVar("A", bound=Example)


class Objective(nn.Module, Generic[T, E]):
    """One stage of training. Its parameters are those that the stage trains."""

    stage = "editor"  # the recipe's table that holds the stage's settings
    near_tie = 0.0  # in the sum of the figures, within which later weights count as the best

    def __init__(self, model: T, trained: nn.Module) -> None:
        super().__init__()
        self.trained = trained
        self._model = (model,)  # in a tuple, so that it isn't taken for a submodule

    @property
    def model(self) -> T:
        return self._model[0]

    def forward(self, batch: Sequence[E], rng: random.Random) -> dict[str, Tensor]:
        """The losses by name. Their sum is minimised."""
        raise NotImplementedError

    def validate(self, examples: Sequence[E]) -> dict[str, float]:
        """Figures by name. The weights with the highest sum are kept."""
        raise NotImplementedError

    def calibrate(self, examples: Sequence[E]) -> None:
        """After the stage, set those fields of the config that follow from the weights."""


def mean_rouge(pairs: Iterable[tuple[str, str]], language: Language) -> dict[str, float]:
    """Of summaries, each with its reference."""
    scores = [rouge(summary, reference, language) for summary, reference in pairs]
    return {f"ROUGE-{n}": fmean(each[f"rouge{n}"].f for each in scores) for n in (1, 2)}


class ArticleObjective(Objective[M, A]):
    """For examples that are whole articles, which are validated as a user would summarise them."""

    starts: Sequence[Start] = ("keywords",)  # that validation takes in turn

    def source(self, example: A) -> Source:
        return self.model.read([example.article])[0]

    def candidates(self, example: A) -> Candidates:
        article, probabilities = example.article, self.model.score_words(self.source(example))
        words = self.model.config.aim(article.length)
        return self.model.selector.rank(article, probabilities, words)

    def summaries(self, examples: Sequence[A]) -> Iterable[str]:
        summarizer = EditSummarizer("validation", self.model)
        for example, start in zip(examples, cycle(self.starts)):
            settings = Settings(start=start, max_rounds=4, check=False)  # with no rule to help
            yield summarizer.edit(self.source(example), settings).summary

    @torch.no_grad()
    def validate(self, examples: Sequence[A]) -> dict[str, float]:
        pairs = zip(self.summaries(examples), (e.reference for e in examples), strict=True)
        return mean_rouge(pairs, self.model.config.language)

    @torch.no_grad()
    def calibrate(self, examples: Sequence[A]) -> None:
        """The threshold is the score that gives as many keywords as top-N does by default."""
        config, scores, count = self.model.config, [], 0
        for found in map(self.candidates, examples):
            scores += found.scores[found.ranked].tolist()
            count += self.model.selector.default_count(found)
        config.threshold = round(sorted(scores)[-min(count, len(scores))], 3) if count else 1.0


# The examples of a corpus, given the number of words to read of an article.
Prepare = Callable[[Sequence[Pair], Any, int], Sequence[Sized]]


class Design(NamedTuple):
    """How a design is trained."""

    prepare: Prepare
    vocabulary: Callable[[Sequence[Any], int], list[str]]  # of the examples, of that size
    objectives: Sequence[Callable[[Any], Objective]]  # of the model: one a stage, in order
    validation_rows: int = 400  # about how many validate the last stage
    # For an editor that learns from other examples than its extractor. Making those needs the
    # vocabulary, which is then of the corpora's pairs.
    prepare_sentences: Prepare | None = None
