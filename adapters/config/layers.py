"""The sources of `config.yaml`'s keys. Lists of layers run from lowest precedence to highest."""

import os
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, Literal, NamedTuple

import platformdirs

from lensgate.adapters.config.config_file import ConfigFile, LimitsSection
from lensgate.adapters.config.folder import read_bytes
from lensgate.adapters.config.source import ConfigSource, Diagnostics, File, read_file
from lensgate.domain.errors import Problem
from lensgate.domain.text import closest_match

VARIABLES = {f"LENSGATE_{key.upper()}": key for key in ("model", *LimitsSection.model_fields)}


class Layer(NamedTuple):
    content: ConfigFile
    source: ConfigSource
    kind: Literal["built in", "own file", "repository", "invocation"]


class Setting(NamedTuple):
    """A value, with the layer and key that set it."""

    value: Any
    layer: Layer
    key: str

    def fault(self, message: str, remedy: str) -> None:
        self.layer.source.fault(self.key, message, remedy)


def merge_by_key(
    layers: Iterable[Layer], prefix: str, pick: Callable[[ConfigFile], Mapping[str, Any]]
) -> dict[str, Setting]:
    """Merge one mapping of every layer, key by key."""
    return {key: Setting(value, layer, prefix + key) for layer in layers for key, value in pick(layer.content).items()}


def values(settings: Mapping[str, Setting]) -> dict[str, Any]:
    return {key: setting.value for key, setting in settings.items()}


def user_layers(issues: Diagnostics) -> list[Layer]:
    named = os.environ.get("LENSGATE_USER_CONFIG")
    path = Path(named).expanduser() if named else platformdirs.user_config_path("lensgate", False) / "config.yaml"
    found = [each for each in dict.fromkeys([path, path.parent / f"{path.stem}.yml"]) if os.path.lexists(each)]
    if len(found) > 1:
        issues.problems.append(Problem(str(found[1]), "", f"{path.name} exists too.", "Keep one of them."))
    if named and not found:  # A mistyped path would otherwise switch off `forbid_models`.
        problem = Problem("LENSGATE_USER_CONFIG", "", f"{path} does not exist.", "Correct it, or unset it.")
        issues.problems.append(problem)
    if found:
        with issues.collecting():
            return [Layer(*read_file(File(str(found[0]), read_bytes(found[0])), ConfigFile, issues), "own file")]
    return []


def invocation_layers(model: str | None, limits: Mapping[str, float], issues: Diagnostics) -> list[Layer]:
    """Return layers for the variables, then the flags. An empty variable counts as unset, as is common in CI."""
    given: list[tuple[str, str, object]] = []
    for name, value in sorted(os.environ.items()):
        if not name.startswith("LENSGATE_") or not value.strip():
            continue
        if name in VARIABLES:
            given.append((name, VARIABLES[name], value))
        elif close := closest_match(name.removeprefix("LENSGATE_"), VARIABLES.values(), cutoff=0.8):
            issues.notices.append(f"{name} has no effect. Did you mean LENSGATE_{close.upper()}?")
    given += [("--model", "model", model)] if model is not None else []
    given += [("the command line", key, value) for key, value in limits.items()]
    layers = []
    for name, key, setting in given:
        source = ConfigSource(name, issues)
        keys = {"models": {"default": setting}} if key == "model" else {"limits": {key: setting}}
        if content := source.check(ConfigFile, keys):
            layers.append(Layer(content, source, "invocation"))
    return layers
