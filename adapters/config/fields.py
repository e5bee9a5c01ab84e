"""Field types for configuration files, each as lenient as it can be without guessing.

A validator here raises ValueError(message, remedy).
"""

import re
from typing import Annotated, Any, Literal, NamedTuple, TypeVar, get_args

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from lensgate.adapters.config.patterns import check_pattern
from lensgate.domain.text import suggest

T = TypeVar("T")


class UnknownKey(NamedTuple):
    """Replaces an unknown key's value, so that the error can list the known keys."""

    known: tuple[str, ...]


class ConfigSection(BaseModel):
    model_config = ConfigDict(
        extra="forbid", frozen=True, defer_build=True, allow_inf_nan=False, protected_namespaces=()
    )

    @model_validator(mode="before")
    @classmethod
    def _mark_unknown_keys(cls, value: object) -> object:
        if not isinstance(value, dict):
            return {} if value is None else value
        known = cls.model_fields
        return {key: item if key in known else UnknownKey(tuple(known)) for key, item in value.items()}

    def given(self) -> dict[str, Any]:
        """Return the keys that the file sets, with their values."""
        return {key: value for key, value in self if key in self.model_fields_set}


def any_case(choices: object) -> BeforeValidator:
    """Return a validator that accepts a Literal's words in any letter case."""
    words = {word.casefold(): word for word in get_args(choices)}

    def choose(value: object) -> str:
        if isinstance(value, str) and value.casefold() in words:
            return str(words[value.casefold()])
        shown = f"`{value}`" if isinstance(value, str) else "This"
        raise ValueError(f"{shown} is not a possible value.", suggest(str(value), words.values()))

    return BeforeValidator(choose)


def _as_list(value: object) -> object:
    return [] if value is None else [value] if isinstance(value, str) else value


def _as_text(value: object) -> object:
    if isinstance(value, int | float) and not isinstance(value, bool):
        return str(value)
    return value.strip() if isinstance(value, str) else value


def _not_boolean(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError(f"`{str(value).lower()}` is not a number.", "Write a number.")
    return value


def check_name(value: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]{0,63}", value):
        remedy = "Write several as a list: [a, b]." if "," in value else "Use up to 64 letters, digits, `-` and `_`."
        raise ValueError(f"`{value[:80]}` is not a valid name.", remedy)
    return value


def distinct(items: list[str]) -> list[str]:
    seen: set[str] = set()
    for item in items:
        if item in seen:
            raise ValueError(f"`{item}` is listed twice.", "Remove one.")
        seen.add(item)
    return items


Many = Annotated[list[T], BeforeValidator(_as_list)]
Table = Annotated[dict[str, T], BeforeValidator(lambda value: {} if value is None else value)]
Prose = Annotated[str, BeforeValidator(lambda value: "" if value is None else _as_text(value))]
Text = Annotated[str, Field(min_length=1), BeforeValidator(_as_text)]
Name = Annotated[Text, AfterValidator(check_name)]
Names = Annotated[Many[Name], AfterValidator(distinct)]
Pattern = Annotated[Text, AfterValidator(check_pattern)]
Count = Annotated[int, Field(ge=1), BeforeValidator(_not_boolean)]
CountOrZero = Annotated[int, Field(ge=0), BeforeValidator(_not_boolean)]
Amount = Annotated[float, Field(gt=0), BeforeValidator(_not_boolean)]
AmountOrZero = Annotated[float, Field(ge=0), BeforeValidator(_not_boolean)]
_Version = Annotated[Literal[1], BeforeValidator(lambda value: 1 if value == "1" else _not_boolean(value))]


class Versioned(ConfigSection):
    version: _Version = Field(1, description="The version of this file's format.")
