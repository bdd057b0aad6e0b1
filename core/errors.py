"""The errors that front ends show to people as they are."""

from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError


class InputError(ValueError):
    """The user's text, file or setting can't be used. The message is one plain line."""


class ModelUnavailable(RuntimeError):
    """A model is missing or can't be downloaded. The message is the reason, then the remedy."""

    def __init__(self, reason: str, remedy: str = "") -> None:
        super().__init__(f"{reason} {remedy}".strip())
        self.reason = reason
        self.remedy = remedy


class UserSettings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    @classmethod
    def checked(cls, **given: Any) -> Self:
        """Settings from a user: a bad one raises `InputError`."""
        try:
            return cls(**given)
        except ValidationError as error:
            raise InputError(f"Bad setting: {first_problem(error)}.") from None

    @classmethod
    def among(cls, arguments: dict[str, Any]) -> Self:
        """As `checked`, from those of a function's arguments that are named after a setting."""
        return cls.checked(**{k: v for k, v in arguments.items() if k in cls.model_fields})


def first_problem(error: ValidationError) -> str:
    problem = error.errors()[0]
    field = ".".join(map(str, problem["loc"]))
    message = problem["msg"].removeprefix("Value error, ")
    return f"{field}: {message[0].lower()}{message[1:]}" if field else message
