"""What every summariser takes and gives."""

from typing import Literal, Protocol, Self

from pydantic import Field, model_validator

from core.editing.loop import MAX_ROUNDS
from core.editing.trace import Trace
from core.errors import InputError, UserSettings
from core.text.language import in_other_script
from core.text.words import count_words

MAX_CHARACTERS = 100_000
MIN_ARTICLE_WORDS = 30
MAX_SUMMARY_WORDS = 300
MAX_KEYWORDS = 300
MAX_CONSTRAINT = 200  # characters of pinned words, and of banned ones

Start = Literal["keywords", "ranked", "shuffled", "random", "empty", "source"]


class Settings(UserSettings):
    """How to summarise. What is left at None is the model's to choose."""

    words: int | None = Field(default=None, ge=1, le=MAX_SUMMARY_WORDS)
    top_n: int | None = Field(default=None, ge=1, le=MAX_KEYWORDS)
    threshold: float | None = Field(default=None, ge=0, le=1)
    start: Start = "keywords"
    keywords: str | None = Field(default=None, max_length=20 * MAX_KEYWORDS)
    pin: str | None = Field(default=None, max_length=MAX_CONSTRAINT)
    ban: str | None = Field(default=None, max_length=MAX_CONSTRAINT)
    max_rounds: int = Field(default=MAX_ROUNDS, ge=0, le=50)
    seed: int = 0
    check: bool = True  # whether an article model's drafts are checked; other models have none

    @model_validator(mode="after")
    def _one_selection(self) -> Self:
        if self.top_n is not None and self.threshold is not None:
            raise ValueError("give top-n or threshold, not both")
        return self

    def refuse_editing(self, model: str) -> None:
        """Refuse the settings of editing, for a model that writes its summary outright."""
        for setting in ("top_n", "threshold", "start", "keywords", "pin", "ban", "max_rounds"):
            if getattr(self, setting) != Settings.model_fields[setting].default:
                raise InputError(
                    f"{model} writes its summary without editing, so the setting "
                    f'"{setting.replace("_", "-")}" does not apply.'
                )


class Summarizer(Protocol):
    name: str

    def summarize(self, text: str, settings: Settings) -> Trace:
        """Raises `InputError` for a text or setting that it can't use. Thread-safe."""


def check_length(text: str, role: str, limit: int) -> None:
    if len(text) > limit:
        raise InputError(f"The {role} has {len(text):,} characters, and the limit is {limit:,}.")


def check_text(text: str, min_words: int = 1) -> None:
    """Refuse what no model should be loaded or run for."""
    check_length(text, "article", MAX_CHARACTERS)
    words = count_words(text)
    if not words:
        raise InputError("The article is empty: there are no words to summarise.")
    if words < min_words and in_other_script(text):  # it may be written without spaces
        raise InputError("The article is in another language: the models know English and Korean.")
    if words < min_words:
        raise InputError(
            f"The article is too short to summarise: it has {words} "
            f"word{'' if words == 1 else 's'}, and this model needs at least {min_words}."
        )
