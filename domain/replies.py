"""Parse a model's reply. The JSON is never repaired.

A plain reply is the answer's object and nothing else. An answer that has to be recovered from any other may be an
example, or be taken back by the text around it, so it counts only if it makes the review stricter.
"""

import json
import re
from collections.abc import Callable, Iterator, Set
from contextlib import suppress
from functools import cache
from typing import Any, NoReturn, TypeVar

from pydantic import AliasChoices, BaseModel, ValidationError

from lensgate.domain.calls import UnusableReply

M = TypeVar("M", bound=BaseModel)

REMINDER = "Reply with the JSON object alone: no other text, and no other field."
NOT_PLAIN = "the reply holds more than the answer, so it cannot count in the change's favour"

_MAX_DEPTH = 50
_MAX_QUOTES = 100
_FENCED = re.compile(r"```(?:json)?(.*)```", re.DOTALL | re.IGNORECASE)
_THINKING = re.compile(r"\s*<(think|thinking)>")
_OBJECT = re.compile(r'\{\s*"')


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) < len(pairs):
        raise ValueError("a key appears twice")
    return found


def _not_json(name: str) -> NoReturn:
    raise ValueError(f"{name} is not JSON")


_STRICT_JSON = json.JSONDecoder(object_pairs_hook=_unique, parse_constant=_not_json)


def json_at(text: str, start: int) -> tuple[dict[str, Any], int]:
    """Return the JSON object at `start` and where it ends. Raises ValueError.

    Depth is bounded, as a value that only just fits the stack here would overflow it in whatever reads it next.
    """
    with suppress(RecursionError):
        value, end = _STRICT_JSON.raw_decode(text, start)
        level = [value]
        for _ in range(_MAX_DEPTH):
            nodes = (node.values() if isinstance(node, dict) else node for node in level)
            if not (level := [child for node in nodes for child in node if isinstance(child, dict | list)]):
                return value, end
    raise ValueError(f"it nests deeper than {_MAX_DEPTH} levels")


def without_thinking(reply: str) -> str:
    """Drop a leading think block. One further in may be quoted code, and stays."""
    if opened := _THINKING.match(reply):
        _, closed, reply = reply.partition(f"</{opened[1]}>")
        if not closed:
            raise UnusableReply("the reply ends inside its think block")
    if not reply.strip():
        raise UnusableReply("the reply is empty")
    return reply


def without_fence(text: str) -> str:
    """Drop the white space, and a code fence that encloses all the rest."""
    text = text.removeprefix("\ufeff").strip()
    return fenced[1].strip() if (fenced := _FENCED.fullmatch(text)) else text


def whole_object(text: str) -> dict[str, Any] | None:
    """Return the JSON object that is all of the text, or None."""
    with suppress(ValueError):
        if text.startswith("{") and (found := json_at(text, 0))[1] == len(text):
            return found[0]
    return None


def json_objects(text: str, keys: Set[str]) -> Iterator[dict[str, Any]]:
    """Yield the outermost objects. A broken one is quoted code, unless it is left open or has one of the `keys`."""
    position = quotes = 0
    while start := _OBJECT.search(text, position):
        try:
            value, position = json_at(text, start.start())
        except ValueError as error:
            position, quotes = text.find("}", start.start()) + 1, quotes + 1
            if (
                not position
                or quotes > _MAX_QUOTES
                or any(f'"{key}"' in text[start.start() : position] for key in keys)
            ):
                raise UnusableReply(f"the reply's JSON is broken: {error}") from None
        else:
            yield value


def validate(value: object, shape: type[M]) -> M:
    """Validate strictly (`"false"` is not false), and drop unknown fields."""
    try:
        return shape.model_validate_json(json.dumps(value), strict=True)
    except ValidationError as error:
        faults = (f"{'.'.join(map(str, fault['loc'])) or 'answer'}: {fault['msg']}" for fault in error.errors()[:3])
        raise UnusableReply("; ".join(faults)) from None


def is_plain(reply: str, shape: type[BaseModel]) -> bool:
    """Whether the reply is one object with no field but the shape's. A think block and a code fence are allowed."""
    value = whole_object(without_fence(without_thinking(reply)))
    return value is not None and value.keys() <= field_names(shape)


def parse_reply(reply: str, shape: type[M], stricter: Callable[[M], object] = lambda _: False) -> M:
    """Return the one answer in a reply. Unless the reply is plain, `stricter` must hold for that answer."""
    keys = field_names(shape)
    answers = [validate(value, shape) for value in json_objects(without_thinking(reply), keys) if value.keys() & keys]
    if not answers:
        raise UnusableReply("the reply holds no JSON answer")
    if any(answer != answers[0] for answer in answers):
        raise UnusableReply("the reply holds two different answers")
    if not (stricter(answers[0]) or is_plain(reply, shape)):
        raise UnusableReply(NOT_PLAIN)
    return answers[0]


@cache
def field_names(shape: type[BaseModel]) -> frozenset[str]:
    """Return every name by which a reply may give one of the shape's fields."""
    aliases = (field.validation_alias for field in shape.model_fields.values())
    others = (str(name) for alias in aliases if isinstance(alias, AliasChoices) for name in alias.choices)
    return frozenset((*shape.model_fields, *others))


@cache
def closed_schema(shape: type[BaseModel]) -> dict[str, Any]:
    """Return a JSON schema for providers' strict modes: inlined, all fields required, no others allowed.

    The result is shared between callers: copy it before changing it.
    """
    schema = shape.model_json_schema()

    def close(node: dict[str, Any]) -> dict[str, Any]:
        if "$ref" in node:
            return close(schema["$defs"][node["$ref"].rpartition("/")[2]])
        closed: dict[str, Any] = {key: node[key] for key in ("type", "enum") if key in node}
        if "anyOf" in node:
            closed["anyOf"] = [close(option) for option in node["anyOf"]]
        if "items" in node:
            closed["items"] = close(node["items"])
        if "properties" in node:
            closed["properties"] = {name: close(field) for name, field in node["properties"].items()}
            closed |= {"required": list(node["properties"]), "additionalProperties": False}
        return closed

    return close(schema)
