"""Convert a command's flags to the options of the same names."""

from collections.abc import Mapping
from dataclasses import fields
from enum import Enum
from typing import Any, TypeVar

from lensgate.domain.options import RunOptions

T = TypeVar("T", bound=RunOptions)

_LIMITS = ("concurrency", "max_findings", "max_tokens", "max_cost_usd", "deadline_s")


def options_from(shape: type[T], flags: Mapping[str, Any]) -> T:
    """Build `shape` from the flags. An option with no flag raises, so a renamed flag is never silently ignored."""
    limits = {name: flags[name] for name in _LIMITS if flags[name] is not None}
    given = {each.name: flags[each.name] for each in fields(shape) if each.name != "limits"}
    plain = {name: value.value if isinstance(value, Enum) else value for name, value in given.items()}
    return shape(limits=limits, **{name: value for name, value in plain.items() if value is not None})
