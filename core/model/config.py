"""What a checkpoint says about itself, in `config.json`. No torch here."""

from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from core.errors import InputError, first_problem
from core.paths import CHECKPOINTS
from core.text.language import Language

CONFIG_FILE = "config.json"
WEIGHTS_FILE = "editksum.safetensors"
BACKBONES = {  # for a model that names none
    "en": "sentence-transformers/all-MiniLM-L6-v2",
    "ko": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
}


class EditPath(BaseModel):
    """One way to decode the rewriter's heads."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    style: str  # whose writing it follows
    repairs: bool = False  # whether it starts from the last refused draft, and not the keywords
    keep_bias: float = 0.0  # added to a route's log-probability for each token that it keeps,
    score_weight: float = 0.0  # with this much of a keyword's score above the draft's mean,
    move_cost: float = 0.0  # less this for each step backwards
    insert_bias: float = 0.0  # taken from the logit of opening no placeholder


class ModelConfig(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    format: Literal[1] = 1
    description: str = ""
    language: Language = "en"
    heads: Literal["anchored", "paper", "rewriter"] = "anchored"

    backbone: str = Field(default_factory=lambda given: BACKBONES[given.get("language", "en")])
    masked_lm: bool = False  # whether it is a DistilBERT whose pretrained head writes the words
    plain_layers: int = Field(default=0, ge=0)  # the lowest, which get no adapter to save time
    encoder_layers: list[int] = Field(default=[3, 6], min_length=1)  # whose states are read
    window: int = Field(default=256, ge=32)  # pieces that the encoder reads at once
    decoder_layers: int = Field(default=1, ge=1)
    width: int = Field(default=192, gt=0, multiple_of=4)  # of the adapters' attention
    feed_forward: int = Field(default=384, gt=0)  # of their hidden layer
    extractor_width: int = Field(default=128, gt=0, multiple_of=4)
    word_layers: int = Field(default=0, ge=0)  # of attention over words, in the extractor
    vocabulary: list[str] = []  # the words that it can write without copying

    # For the rewriter alone. Its `vocabulary` lists the words that are no names.
    writer: str = "distilbert/distilbert-base-uncased"  # the masked language model that edits
    stretch: float = Field(default=1.0, gt=0)  # the plan's length over the summary's
    rank: int = Field(default=32, gt=0)  # of its LoRA
    styles: list[str] = []  # the kinds of writing that it has learnt
    paths: list[EditPath] = []  # in the order that the check tries them
    judge: str = "google-t5/t5-small"  # the left-to-right model that scores them
    min_fluency: float = -4.3  # the log-probability that each of a draft's pieces must reach

    content_keywords: bool = False  # whether the paper's extractor passes over function words
    plans: bool = True  # whether sentences are chosen first, and keywords only from them
    place_weight: float = 0.3  # of the EXTRACT probabilities in that choice, beside the n-grams
    chains: bool = False  # whether the keywords are one chain of a sentence's words
    headline: bool = False  # whether that chain is rewritten in a headline's style
    # What the search for a chain weighs against the log-probability of its links.
    word_weight: float = 4.0  # a word's score
    word_cost: float = 1.0  # each word
    strictness: float = 3.0  # the squared log of its length over the aim
    min_words: int = 30  # of a text worth summarising
    words: int = Field(default=55, gt=0)  # the length of its corpus's references
    reader_words: int | None = Field(default=None, gt=0)  # the default, if those are too short
    max_share: float = Field(default=0.5, gt=0, le=1)  # of a short text, which caps that aim
    keyword_share: float = 0.4  # keywords for each word aimed at; 0 to start from nothing
    threshold: float = 0.1  # the score that gives as many keywords, on average
    delete_bias: float = 0.0
    insert_bias: float = 0.0

    @model_validator(mode="after")
    def _names_one_design(self) -> Self:
        if self.heads == "paper" and self.plans:
            raise ValueError("the paper's heads choose no sentences, so set plans = false")
        if self.chains and (self.plans or self.heads == "paper" or self.language != "en"):
            raise ValueError("chains are for English anchored models with plans = false")
        if self.headline and not self.chains:
            raise ValueError("a headline is written from a chain, so set chains = true")
        if self.heads == "rewriter":
            if self.language != "en" or not self.plans:
                raise ValueError("the rewriter is for English, with plans = true")
            if not self.paths or any(path.style not in self.styles for path in self.paths):
                raise ValueError("the rewriter needs paths, each in one of its styles")
            if self.paths[0].repairs:
                raise ValueError("the first path has no refused draft to repair")
        if self.plain_layers >= self.decoder_layers:
            raise ValueError("plain_layers must leave a layer to adapt")
        return self

    @property
    def design(self) -> str:
        """The key under which the model and its training are looked up.

        It is the heads' name; anchored heads go by the way that their keywords are chosen.
        """
        if self.heads != "anchored":
            return self.heads
        flags = {"plans": self.plans, "headline": self.headline, "chains": self.chains}
        return next((name for name, on in flags.items() if on), "words")

    @property
    def pretrained(self) -> list[str]:
        """The pretrained models that it stands on."""
        return [self.backbone, *[self.writer, self.judge] * (self.heads == "rewriter")]

    @property
    def depth(self) -> int:
        """How many of the backbone's layers are used."""
        return max(*self.encoder_layers, self.decoder_layers * (self.heads != "rewriter"))

    def aim(self, length: int, words: int | None = None) -> int:
        """The length to aim at for a text of `length` words: `words`, or else its corpus's."""
        return max(1, min(words or self.words, round(self.max_share * length)))


def is_checkpoint(folder: Path) -> bool:
    return (folder / WEIGHTS_FILE).is_file()


def find_checkpoint(name: str) -> Path | None:
    """The folder of a shipped checkpoint's name, or of a path."""
    return next(filter(is_checkpoint, [CHECKPOINTS / name, Path(name)]), None)


def read_config(folder: Path) -> ModelConfig:
    try:
        return ModelConfig.model_validate_json((folder / CONFIG_FILE).read_bytes())
    except OSError as error:
        raise InputError(f"The checkpoint {folder} has no readable {CONFIG_FILE}.") from error
    except ValidationError as error:
        raise InputError(
            f"The checkpoint {folder} is broken or from a later release: {first_problem(error)}."
        ) from None
