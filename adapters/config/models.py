"""Merge and check model settings, and refuse those that a repository may not set."""

import re
from collections.abc import Iterable, Sequence

from lensgate.adapters.config.layers import Layer, Setting, merge_by_key
from lensgate.adapters.config.library import LensLibrary
from lensgate.adapters.models.agent_programs import AGENT_PROGRAMS
from lensgate.domain.calls import Price
from lensgate.domain.errors import UsageError
from lensgate.domain.masking import mask
from lensgate.domain.settings import ModelSettings, forbids
from lensgate.domain.stakeholder.lens_rules import by_any_name
from lensgate.domain.text import suggest

_ROLES = ("default", "safety", "synthesis", "catch")
_MACHINE_KEYS = ("api_base", "api_key_env", "command", "allow_tools")
_HUB_ID = re.compile(r"\w[\w.-]*(/\w[\w.-]*)?")
_ALREADY_FULL = re.compile(r"local/.+|(?!ollama/)[a-z][a-z0-9_-]*/\w[!-~]*")
_MOVE_REMEDY = "Move it to your own config.yaml, or to a folder that you pass with --config."


def role_models(layers: Sequence[Layer], library: LensLibrary) -> dict[str, Setting]:
    names = {name: name for name in (*_ROLES, *library.contract, *library.unreadable)}
    names |= {alias: lens.lens for alias, lens in by_any_name(library.stakeholder.values()).items()}
    models: dict[str, Setting] = {}
    for layer in layers:
        for role, model in merge_by_key([layer], "models.", lambda file: file.models).items():
            if role not in names:
                voting = role == "finder" or role in library.voting
                remedy = f"Set it at profiles.NAME.models.{role}." if voting else suggest(role, names)
                model.fault("This is not a role, a stakeholder lens or a contract lens.", remedy)
            elif names[role] in models and models[names[role]].layer is layer:
                model.fault(f"{models[names[role]].key} names the same lens.", "Remove one.")
            else:
                models[names[role]] = model
    return models


def model_settings(layers: Sequence[Layer]) -> dict[str, ModelSettings]:
    merged: dict[str, dict[str, object]] = {}
    for layer in layers:
        for name, setting in merge_by_key([layer], "model_settings.", lambda file: file.model_settings).items():
            model, section = _full_name(name, setting), setting.value
            given = {key: value for key, value in section.given().items() if value is not None}
            if section.price:
                given["price"] = Price(**section.price.given())
            merged.setdefault(model, {}).update(given)
    return {model: ModelSettings.model_validate(fields) for model, fields in merged.items()}


def refuse_machine_settings(layer: Layer) -> None:
    """Report settings that would let a repository choose where keys go, or what runs on the machine."""
    file = layer.content
    keys: list[str] = [key for key in ("forbid_models", "provider_limits", "relay") if key in file.model_fields_set]
    for model, section in file.model_settings.items():
        prefix = f"model_settings.{model}"
        keys += [f"{prefix}.{key}" for key in _MACHINE_KEYS if key in section.model_fields_set]
        if section.isolation == "tool-free":
            layer.source.fault(
                f"{prefix}.isolation", "A repository may mark a model only as `behavioral`.", _MOVE_REMEDY
            )
    for key in keys:
        layer.source.fault(key, "A repository's configuration may not set this.", _MOVE_REMEDY)


def check_named_models(named: Iterable[Setting], layers: Sequence[Layer]) -> None:
    forbidden = [(pattern, layer.source.name) for layer in layers for pattern in layer.content.forbid_models]
    for model in named:
        if model.layer.kind == "repository" and _is_local_folder(model.value):
            model.fault("A repository's configuration may not name a model by its folder.", _MOVE_REMEDY)
        if model.layer.kind == "repository" and model.value.partition("/")[0] in AGENT_PROGRAMS:
            model.fault("A repository's configuration may not choose an agent program.", _MOVE_REMEDY)
        if model.layer.kind == "invocation":
            continue
        spellings = (model.value, _full_name(model.value, model))
        for pattern, file in forbidden:
            if any(forbids(pattern, spelling) for spelling in spellings):
                message = f"{model.value} is forbidden by `{pattern}` in {file}."
                model.fault(message, "Name another model; --model replaces the default, and --config all the rest.")


def _full_name(model: str, place: Setting) -> str:
    """Return a model's canonical name, so that another spelling cannot escape a ban or shadow its settings."""
    if _ALREADY_FULL.fullmatch(model):
        return model
    from lensgate.adapters.models.catalog import resolve_endpoint

    try:
        return resolve_endpoint(model, {})[0].model
    except UsageError as error:
        place.fault(mask(error.message), error.remedy)
        return model


def _is_local_folder(model: str) -> bool:
    provider, _, name = model.partition("/")
    return provider.lower() == "local" and not _HUB_ID.fullmatch(name)
