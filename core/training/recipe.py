"""A recipe: everything that decides a training run, in one TOML file."""

import tomllib
from pathlib import Path
from typing import Any, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    SerializeAsAny,
    ValidationError,
    field_validator,
    model_validator,
)

from core.errors import InputError, first_problem
from core.io.files import MEGABYTE, read_text
from core.model.config import (
    CONFIGS,
    AnchoredConfig,
    CriticConfig,
    ModelConfig,
    RewriterConfig,
    find_checkpoint,
    make_config,
    read_config,
)
from core.training.corpora import Corpus, at_home

# What a checkpoint's weights were made for, and so what `init` passes on with them.
INHERITED = {
    *"heads language backbone masked_lm encoder_layers window writer main_point".split(),
    *"plain_layers decoder_layers word_layers width feed_forward extractor_width rank".split(),
}


class Stage(BaseModel):
    model_config = ConfigDict(extra="forbid")

    steps: int = Field(gt=0)
    batch: int = Field(default=16, gt=0, description="articles a step, in each process")
    learning_rate: float = Field(default=1e-3, gt=0)
    weight_decay: float = Field(default=0.05, ge=0)
    validations: int = Field(default=4, gt=0)


class EditorStage(Stage):
    train: list[Corpus] = Field(default=[], description="a rewriter's, in place of the recipe's")
    validation: list[Corpus] = []


class _Recipe(BaseModel):
    model_config = ConfigDict(extra="forbid")

    seed: int = 0
    init: str | None = Field(default=None, description="a checkpoint to train on from")
    train: list[Corpus] = Field(min_length=1)
    validation: list[Corpus] = Field(default=[], description="if none, held out of `train`")

    @property
    def corpora(self) -> list[Corpus]:
        return [*self.train, *self.validation]


class CriticRecipe(_Recipe):
    model: CriticConfig = CriticConfig()
    critic: Stage


class Recipe(_Recipe):
    teacher: str | None = Field(default=None, description="a summariser to distil from")
    max_words: int = Field(default=600, ge=200, description="read of seven articles in eight")
    vocabulary: int = Field(default=0, ge=0, description="words to learn to write, not copy")
    model: SerializeAsAny[ModelConfig] = AnchoredConfig()
    extractor: Stage | None = None
    editor: EditorStage | None = None
    delete_biases: list[float] = Field(default=[0.0], min_length=1)
    insert_biases: list[float] = Field(default=[0.0], min_length=1)

    @property
    def corpora(self) -> list[Corpus]:
        own = [*self.editor.train, *self.editor.validation] if self.editor else []
        return [*super().corpora, *own]

    @model_validator(mode="before")
    @classmethod
    def _inherits(cls, given: dict[str, Any]) -> dict[str, Any]:
        """A rewriter passes on all of its config, as a recipe may train only one of its stages."""
        init, model = given.get("init"), given.get("model", {})
        if not (isinstance(init, str) and isinstance(model, dict)):
            return given
        if (start := find_checkpoint(init)) is None:
            raise ValueError(f"it starts from {init}, which is not a checkpoint")
        begun = read_config(start)
        heads = begun.heads, model.get("heads", begun.heads)
        if heads[0] != heads[1] and heads != ("anchored", "rewriter"):  # they share an extractor
            raise ValueError(f"its model has other heads than {init}")
        fields = CONFIGS[heads[1]].model_fields.keys()
        unused = {"description", "reader_words"} if "words" in model else {"description"}
        passed = fields - unused if begun.heads == "rewriter" else fields & INHERITED
        return given | {"model": begun.model_dump(include=passed) | model}

    @field_validator("model", mode="before")
    @classmethod
    def _of_its_heads(cls, fields: object) -> object:
        return make_config(fields) if isinstance(fields, dict) else fields

    @model_validator(mode="after")
    def _fits_the_heads(self) -> Self:
        if isinstance(self.model, RewriterConfig):
            stages = [stage for stage in (self.extractor, self.editor) if stage]
            if len(stages) < (1 if self.init else 2):
                raise ValueError("give the rewriter [extractor] and [editor], or init and either")
            if self.model.language == "en" and not (self.vocabulary or self.model.vocabulary):
                raise ValueError("an English rewriter needs a vocabulary")
        elif not self.editor or self.editor.train or self.editor.validation:
            raise ValueError("these heads need an [editor] stage, with no corpora of its own")
        elif (self.model.heads == "anchored") != (self.extractor is not None):
            raise ValueError("anchored heads need an [extractor] stage, and the paper's take none")
        if self.model.heads == "paper" and not self.vocabulary:
            raise ValueError("the paper's heads copy nothing, so they need a vocabulary")
        return self


def read_recipe(path: Path) -> Recipe | CriticRecipe:
    text = read_text(path, MEGABYTE)
    try:
        given = tomllib.loads(text)
        recipe = (CriticRecipe if "critic" in given else Recipe).model_validate(given)
    except ValidationError as error:
        raise InputError(f"The recipe {path} has a fault: {first_problem(error)}.") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"The recipe {path} is not TOML: {error}.") from None
    for corpus in recipe.corpora:
        if corpus.path:
            corpus.path = _locate(corpus.path, path.parent)
    return recipe


def _locate(file: Path, folder: Path) -> Path:
    """Beside the recipe, or else in the working folder, as for the copy that a checkpoint keeps."""
    file = at_home(file)
    return file if file.exists() and not (folder / file).exists() else folder / file
