"""Bounding a schema so that its longest answer fits the reply. A tiny model rarely stops by itself."""

from typing import Any

Schema = dict[str, Any]

_LENGTHS = (400, 300, 240, 200, 160, 120, 80, 60, 40, 24, 16)
_TOKENS_AN_ITEM = 1024
_LARGEST_NUMBER = 9_999_999


def bounded(schema: Schema, max_tokens: int) -> Schema:
    """The loosest bounds that fit, or failing that the tightest."""
    items = max(max_tokens // _TOKENS_AN_ITEM, 1)
    choices = [(length, items) for length in _LENGTHS if length >= 80] + [(length, 1) for length in _LENGTHS]
    for length, count in choices:
        result = _bound(schema, length, count)
        if longest(result) <= max_tokens:
            break
    return result


def _bound(node: Schema, length: int, items: int) -> Schema:
    node = dict(node)
    if "anyOf" in node:
        node["anyOf"] = [_bound(option, length, items) for option in node["anyOf"]]
    elif "properties" in node:
        node["properties"] = {name: _bound(each, length, items) for name, each in node["properties"].items()}
    elif "items" in node:
        node |= {"items": _bound(node["items"], length, items), "maxItems": items}
    elif "enum" not in node and node.get("type") == "string":
        node["maxLength"] = length
    elif "enum" not in node and node.get("type") == "integer":
        node |= {"minimum": 0, "maximum": _LARGEST_NUMBER}
    return node


def longest(node: Schema) -> int:
    """In tokens, at a token a character, which is what a babbling model reaches."""
    if "anyOf" in node:
        return max(map(longest, node["anyOf"]))
    if "enum" in node:
        return max(len(str(value)) for value in node["enum"]) + 2
    if "properties" in node:
        return 2 + sum(len(name) + 4 + longest(each) for name, each in node["properties"].items())
    if "items" in node:
        return 2 + int(node["maxItems"]) * (longest(node["items"]) + 1)
    return int(node.get("maxLength", 6)) + 2
