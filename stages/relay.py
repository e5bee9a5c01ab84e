"""Who is asked under `--relay`."""

from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from lensgate.adapters.models.catalog import resolve_endpoint
from lensgate.adapters.relay_folder import open_relay_folder
from lensgate.domain.calls import Call
from lensgate.domain.errors import UsageError
from lensgate.domain.settings import Config, ModelSettings
from lensgate.stages.pipeline import ANALYSE, SAFETY, SYNTHESIS

T = TypeVar("T")

RELAY_MODEL = "relay/files"


def with_relay(config: Config, folder: str | Path | None, model: str | None, *, dry_run: bool = False) -> Config:
    """Give every role to the relay, if the flag or the user's settings name a folder. `--model` beats the settings."""
    if folder is not None and model is not None:
        raise UsageError("--relay and --model each say who answers.", "Give one of them.")
    if not (folder := folder or (config.relay if model is None else None)):
        return config.model_copy(update={"relay": None})
    real = str(open_relay_folder(folder, create=not dry_run))
    settings = _settings(real, config.model_settings.get(RELAY_MODEL, ModelSettings()))
    return config.model_copy(
        update={
            "relay": real,
            "models": {"default": RELAY_MODEL},
            "model_settings": config.model_settings | {RELAY_MODEL: settings},
            "profiles": {name: each.model_copy(update={"models": {}}) for name, each in config.profiles.items()},
            "contract": config.contract.model_copy(update={"models": {}}),
            # Whoever answers pays, and lensgate cannot know how much.
            "limits": config.limits.model_copy(update={"max_cost_usd": None}),
        }
    )


def through_relay(call: Call[T], config: Config) -> Call[T]:
    """Send a retry's unanswered call to its relay. A stakeholder lens that began tool-free keeps its model."""
    if not config.relay or (call.stage in (ANALYSE, SAFETY, SYNTHESIS) and call.endpoint.isolation == "tool-free"):
        return call
    endpoint, _ = resolve_endpoint(RELAY_MODEL, {RELAY_MODEL: _settings(config.relay, ModelSettings())})
    return replace(call, stand_in=endpoint.model_copy(update={"context_tokens": call.endpoint.context_tokens}))


def _settings(folder: str, own: ModelSettings) -> ModelSettings:
    """Keep only the sizes of the user's settings: a relay has no price, and is never tool-free."""
    return ModelSettings(
        api_base=folder, context_tokens=own.context_tokens or 200_000, max_output_tokens=own.max_output_tokens or 32_000
    )
