"""litellm's table of context windows and prices, read as a file: importing litellm takes seconds."""

import json
from functools import cache
from importlib.metadata import distribution, version
from pathlib import Path
from typing import Any

from lensgate.domain.calls import Price
from lensgate.domain.settings import ModelSettings

Row = dict[str, Any]

THINKING_TOKENS = 16_000
"""The least room that a reasoning model gets for a reply."""

_PRICES = {
    "input": "input_cost_per_token",
    "output": "output_cost_per_token",
    "cache_read": "cache_read_input_token_cost",
    "cache_write": "cache_creation_input_token_cost",
}


def fill_settings(model: str, settings: ModelSettings) -> ModelSettings:
    """Add the table's window, output limit, room for thinking and price where the settings give none."""
    row = _look_up(*model.split("/", 1))
    filled = {
        "context_tokens": settings.context_tokens or row.get("max_input_tokens"),
        "max_output_tokens": settings.max_output_tokens or row.get("max_output_tokens"),
        "reply_tokens": settings.reply_tokens or (THINKING_TOKENS if row.get("supports_reasoning") else None),
        "price": settings.price or _price_of(row),
    }
    return settings.model_copy(update=filled)


def _bundled(name: str) -> Any:
    return json.loads(Path(str(distribution("litellm").locate_file(f"litellm/{name}"))).read_bytes())


@cache
def _table() -> tuple[dict[str, Row], str]:
    table = _bundled("model_prices_and_context_window_backup.json")
    wanted = (
        "litellm_provider",
        "max_input_tokens",
        "max_output_tokens",
        "supports_reasoning",
        "alias_of",
        *_PRICES.values(),
    )
    rows = {name: {key: row[key] for key in wanted if key in row} for name, row in table.items()}
    return rows, f"litellm-{version('litellm')}"


def _row(name: str) -> Row:
    rows = _table()[0]
    row = rows.get(name, {})
    return rows.get(row.get("alias_of", ""), {}) | row


def vendor_of(name: str) -> str | None:
    """Return the vendor of a model that was named without one."""
    listed = _row(name).get("litellm_provider")
    return listed and str(listed).partition("-")[0].removesuffix("_converse")


@cache
def vendors() -> frozenset[str]:
    """Return the name prefixes that litellm's tables list."""
    priced = {row["litellm_provider"] for row in _table()[0].values() if "litellm_provider" in row}
    return frozenset({*_bundled("provider_endpoints_support_backup.json")["providers"], *priced, "ollama_chat"})


def _look_up(vendor: str, name: str) -> Row:
    """Return the model's row, or an empty one. Only exact names match, as a similar model could be far off."""
    if vendor == "ollama_chat":
        return {}  # A name can stand for any model there, and the table's windows are far too small.
    vendor = vendor.removesuffix("_chat")
    if vendor == "bedrock":
        name = name.removeprefix("converse/").removeprefix("invoke/")
    return _row(f"{vendor}/{name}") or (_row(name) if vendor_of(name) == vendor else {})


def _price_of(row: Row) -> Price | None:
    """Return the row's price, or None where the table writes zero, which means unknown."""
    if not row.get(_PRICES["input"]) or _PRICES["output"] not in row:
        return None
    dollars = {field: round(row[key] * 1_000_000, 6) for field, key in _PRICES.items() if row.get(key) is not None}
    return Price(**dollars, source=_table()[1])
