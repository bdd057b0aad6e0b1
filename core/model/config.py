"""What a checkpoint says about itself: one config for each set of heads. No torch here."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError, model_validator

from core.errors import InputError, first_problem
from core.paths import CHECKPOINTS
from core.text.language import Language

CONFIG_FILE = "config.json"
WEIGHTS_FILE = "editksum.safetensors"
VOCABULARY_FILE = "vocabulary.txt"  # a word a line
CRITIC_FILE = "critic.safetensors"
T5 = "google-t5/t5-small"
BACKBONES = {  # for a model that names none
    "en": "sentence-transformers/all-MiniLM-L6-v2",
    "ko": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
}
WRITERS = {
    "en": "distilbert/distilbert-base-uncased",
    "ko": "distilbert/distilbert-base-multilingual-cased",
}


class ModelConfig(BaseModel):
    """What every set of heads has."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    format: Literal[2] = 2
    description: str = ""
    language: Language = "en"
    heads: str

    backbone: str = Field(default_factory=lambda given: BACKBONES[given.get("language", "en")])
    masked_lm: bool = False  # whether it is a DistilBERT whose pretrained head writes the words
    encoder_layers: list[int] = Field(default=[3, 6], min_length=1)  # whose states are read
    window: int = Field(default=256, ge=32)  # pieces that the encoder reads at once
    extractor_width: int = Field(default=128, gt=0, multiple_of=4)
    decoder_layers: int = Field(default=1, ge=1)
    width: int = Field(default=192, gt=0, multiple_of=4)  # of the heads and the adapters' attention
    # The words that it can write without copying. A rewriter lists those that are no names.
    vocabulary: list[str] = []

    min_words: int = 30  # of a text worth summarising
    words: int = Field(default=55, gt=0)  # the length of its corpus's references
    reader_words: int | None = Field(default=None, gt=0)  # the default, if those are too short
    max_share: float = Field(default=0.5, gt=0, le=1)  # of a short text, which caps that aim
    keyword_share: float = 0.4  # keywords for each word aimed at; 0 to start from nothing
    threshold: float = 0.1  # the score whose keywords give a summary of the usual length

    @model_validator(mode="after")
    def _has_layers_to_adapt(self) -> Self:
        if getattr(self, "plain_layers", 0) >= self.decoder_layers:
            raise ValueError("plain_layers must leave a layer to adapt")
        if self.backbone == T5 and self.heads != "rewriter":
            raise ValueError("these heads decode with their backbone, so it can't be T5's encoder")
        return self

    @property
    def design(self) -> str:
        """The key under which its training is looked up."""
        return self.heads

    @property
    def pretrained(self) -> list[str]:
        """The pretrained models that it stands on."""
        return [self.backbone]

    @property
    def depth(self) -> int:
        """How many of the backbone's layers are used."""
        return max(*self.encoder_layers, self.decoder_layers)

    def aim(self, length: int, words: int | None = None) -> int:
        """The length to aim at for a text of `length` words: `words`, or else its corpus's."""
        return max(1, min(words or self.words, round(self.max_share * length)))


class AdapterConfig(ModelConfig):
    """For heads whose decoder is the backbone with adapters."""

    feed_forward: int = Field(default=384, gt=0)  # the width of the adapters' hidden layer
    delete_bias: float = 0.0
    insert_bias: float = 0.0


class ExtractorConfig(ModelConfig):
    """For heads whose extractor scores sentences as well as words."""

    word_layers: int = Field(default=0, ge=0)  # of attention over words
    place_weight: float = 0.3  # of the EXTRACT probabilities in the search, beside the n-grams


class PaperConfig(AdapterConfig):
    heads: Literal["paper"] = "paper"
    plain_layers: int = Field(default=0, ge=0)  # the lowest, which get no adapter to save time
    content_keywords: bool = False  # whether its extractor passes over function words


class AnchoredConfig(AdapterConfig, ExtractorConfig):
    heads: Literal["anchored"] = "anchored"
    # Its keywords come from a plan of sentences, from anywhere, or from one chain of a sentence's
    # words, which "headline" then rewrites in a headline's style.
    selection: Literal["plans", "words", "chains", "headline"] = "plans"
    # What the search for a chain weighs against the log-probability of its links.
    word_weight: float = 4.0  # a word's score
    word_cost: float = 1.0  # each word
    strictness: float = 3.0  # the squared log of its length over the aim

    @model_validator(mode="after")
    def _chains_are_english(self) -> Self:
        if self.selection in ("chains", "headline") and self.language != "en":
            raise ValueError("chains are for English models")
        return self

    @property
    def design(self) -> str:
        return self.selection


class RewriterConfig(ExtractorConfig):
    heads: Literal["rewriter"] = "rewriter"
    main_point: bool = False  # whether its extractor also learns from texts with labelled sentences
    support_weight: float = 0.0  # then, of the SUPPORT probabilities in the search
    stretch: float = Field(default=1.0, gt=0)  # the plan's length over the summary's

    # The masked language model that edits,
    writer: str = Field(default_factory=lambda given: WRITERS[given.get("language", "en")])
    read_pieces: int = Field(default=1, ge=1)  # and how many of a word's pieces stand for it.
    plain_layers: int = Field(default=0, ge=0)  # its lowest layers, which get no LoRA to save time
    rank: int = Field(default=32, gt=0)  # of its LoRA
    styles: list[str] = Field(default=["taught"], min_length=1)  # a stored model may have several
    style: str = Field(default_factory=lambda given: given.get("styles", [""])[0])  # that it uses
    # In the check's first try, a route gains this log-probability for each token that it keeps,
    keep_bias: float = 0.3
    score_weight: float = 0.0  # and this much of a keyword's score above the draft's mean.
    # The name or folder of the model that checks its drafts.
    critic: str = Field(default_factory=lambda given: f"{given.get('language')}-critic")

    @model_validator(mode="after")
    def _has_its_style(self) -> Self:
        if self.style not in self.styles:
            raise ValueError("style must be one of styles")
        return self

    @property
    def pretrained(self) -> list[str]:
        return [self.backbone, self.writer, read_critic_config(find_critic(self.critic)).backbone]

    @property
    def depth(self) -> int:
        return max(self.encoder_layers)


class CriticConfig(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    format: Literal[1] = 1
    description: str = ""
    language: Language = "en"
    backbone: str = "cross-encoder/nli-deberta-v3-xsmall"
    plain_layers: int = Field(default=3, ge=0)  # the lowest, which get no LoRA to save time
    rank: int = Field(default=16, gt=0)
    threshold: float = Field(default=0.8, ge=0, le=1)  # the probability of "ok" that passes


CONFIGS: dict[str, type[ModelConfig]] = {
    "anchored": AnchoredConfig,
    "paper": PaperConfig,
    "rewriter": RewriterConfig,
}
_FIELDS = TypeAdapter(dict[str, Any])
_FLAGS = ("headline", "chains", "plans")


def make_config(fields: Mapping[str, Any]) -> ModelConfig:
    """The config of the heads that `fields` name. Format 1 is migrated."""
    if (config := CONFIGS.get(str(fields.get("heads", "anchored")))) is None:
        raise ValueError(f"heads must be one of {', '.join(CONFIGS)}")
    given = {name: value for name, value in fields.items() if name not in _FLAGS}
    # Format 1, and its recipes, chose an anchored model's selection by three flags.
    if config is AnchoredConfig and "selection" not in given:
        chosen = (flag for flag in _FLAGS if fields.get(flag, flag == "plans"))
        given["selection"] = next(chosen, "words")
    if given.get("format") == 1:  # It held the fields of all the heads, and ways to decode.
        match given.get("paths"):
            case [{"style": style}, *_]:
                given["style"] = style
        given = {name: given[name] for name in config.model_fields if name in given} | {"format": 2}
    return config.model_validate(given)


def is_checkpoint(folder: Path) -> bool:
    return (folder / WEIGHTS_FILE).is_file()


def find_checkpoint(name: str) -> Path | None:
    """The folder of a shipped checkpoint's name, or of a path."""
    return next(filter(is_checkpoint, [CHECKPOINTS / name, Path(name)]), None)


def find_critic(name: str) -> Path:
    for folder in (CHECKPOINTS / name, Path(name)):
        if (folder / CRITIC_FILE).is_file():
            return folder
    raise InputError(f"The model's critic, {name}, is no folder with a {CRITIC_FILE}.")


def read_config(folder: Path) -> ModelConfig:
    with _reading(folder):
        fields = _FIELDS.validate_json((folder / CONFIG_FILE).read_bytes())
        if (words := folder / VOCABULARY_FILE).exists():
            fields.setdefault("vocabulary", words.read_text(encoding="utf-8").split())
        return make_config({"format": 1} | fields)


def read_critic_config(folder: Path) -> CriticConfig:
    with _reading(folder):
        return CriticConfig.model_validate_json((folder / CONFIG_FILE).read_bytes())


def config_files(config: ModelConfig) -> dict[str, bytes]:
    """The content of each file, by its name."""
    files = {CONFIG_FILE: config.model_dump_json(indent=1, exclude={"vocabulary"}) + "\n"}
    files[VOCABULARY_FILE] = "".join(f"{word}\n" for word in config.vocabulary)
    return {name: text.encode() for name, text in files.items()}


@contextmanager
def _reading(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"The checkpoint {folder} has no readable {CONFIG_FILE}.") from error
    except ValueError as error:
        problem = first_problem(error) if isinstance(error, ValidationError) else error
        raise InputError(
            f"The checkpoint {folder} is broken or from a later release: {problem}."
        ) from None
