"""Parse a model's reply. Text around the JSON is allowed, but the JSON is never repaired."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import Any, NoReturn, TypeVar

from pydantic import BaseModel, ValidationError

from lensgate.domain.calls import UnusableReply

M = TypeVar("M", bound=BaseModel)

_MAX_DEPTH = 50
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


def json_objects(text: str) -> Iterator[dict[str, Any]]:
    """Yield the outermost objects. Raise on a broken one, so that an object inside it is not taken for the answer."""
    position = 0
    while start := _OBJECT.search(text, position):
        try:
            value, position = json_at(text, start.start())
        except ValueError as error:
            raise UnusableReply(f"the reply's JSON is broken: {error}") from None
        yield value


def validate(value: object, shape: type[M]) -> M:
    """Validate strictly (`"false"` is not false), and drop unknown fields."""
    try:
        return shape.model_validate_json(json.dumps(value), strict=True)
    except ValidationError as error:
        faults = (f"{'.'.join(map(str, fault['loc'])) or 'answer'}: {fault['msg']}" for fault in error.errors()[:3])
        raise UnusableReply("; ".join(faults)) from None


def parse_reply(reply: str, shape: type[M]) -> M:
    """Return the one answer in a reply, whatever prose or code fences surround it."""
    found = (value for value in json_objects(without_thinking(reply)) if value.keys() & shape.model_fields.keys())
    answers = [validate(value, shape) for value in found]
    if not answers:
        raise UnusableReply("the reply holds no JSON answer")
    if any(answer != answers[0] for answer in answers):
        raise UnusableReply("the reply holds two different answers")
    return answers[0]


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
