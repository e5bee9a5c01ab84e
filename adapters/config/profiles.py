"""Build voting profiles from the built-in ones and each layer's overrides."""

import re
from collections.abc import Sequence
from pathlib import PurePath

from lensgate.adapters.config.config_file import ConfigFile, ProfileFile, ProfileSection
from lensgate.adapters.config.layers import Layer, Setting, values
from lensgate.adapters.config.library import LensLibrary, builtin_files
from lensgate.adapters.config.patterns import to_globs
from lensgate.adapters.config.source import Diagnostics, read_file
from lensgate.domain.masking import mask
from lensgate.domain.text import closest_match, suggest, template_variables
from lensgate.domain.voting.gate import Gate
from lensgate.domain.voting.policy import PolicyError, policy_warnings, resolve_policy
from lensgate.domain.voting.profile import VOTE_VARIABLES, Profile, Thresholds

_OTHER = "Anything in scope that fits no other category."


def profile_definitions(layers: Sequence[Layer], issues: Diagnostics) -> dict[str, list[Setting]]:
    """Return every definition of each profile, lowest precedence first."""
    found: dict[str, list[Setting]] = {}
    for file in builtin_files("policies", "", ".yaml"):
        content, source = read_file(file, ProfileFile, issues)
        name = PurePath(file.name).stem
        found[name] = [Setting(content, Layer(ConfigFile.model_construct(), source, "built in"), name)]
    for layer in layers:
        for name, section in layer.content.profiles.items():
            found.setdefault(name, []).append(Setting(section, layer, f"profiles.{name}"))
    return found


def profile_models(definitions: Sequence[Setting]) -> dict[str, Setting]:
    """Merge a profile's models. A layer that replaces the lenses drops lower layers' models for removed lenses."""
    models: dict[str, Setting] = {}
    for section, layer, key in definitions:
        if section.lenses:
            models = {role: model for role, model in models.items() if role in ("finder", *section.lenses)}
        models |= {role: Setting(model, layer, f"{key}.models.{role}") for role, model in section.models.items()}
    return models


def build_profiles(
    definitions: dict[str, list[Setting]], library: LensLibrary, issues: Diagnostics
) -> dict[str, Profile]:
    complete = [name for name, places in definitions.items() if _is_complete(name, places, definitions)]
    built = (_build(name, definitions[name], library, issues) for name in complete)
    return {profile.id: profile for profile in built if profile}


def _is_complete(name: str, places: Sequence[Setting], definitions: dict[str, list[Setting]]) -> bool:
    last = places[-1]
    if name == "none" or not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]{0,63}", name):
        last.fault(f"`{name}` cannot name a profile.", "Use letters, digits, `-` and `_`, and not `none`.")
        return False
    needed = ("brief", "lenses")
    missing = [key for key in needed if not any(getattr(place.value, key) or _refused(place, key) for place in places)]
    if missing:
        built_in = (other for other, (first, *_) in definitions.items() if first.layer.kind == "built in")
        close = closest_match(name, built_in)
        remedy = f"Did you mean `{close}`?" if close else "Define the profile in full."
        last.fault(f"No built-in profile has this name, and a new one needs `{'` and `'.join(missing)}`.", remedy)
    return not missing and not any(_refused(place, "lenses") for place in places)


def _refused(place: Setting, key: str) -> bool:
    return f"{place.key}.{key}" in place.layer.source.invalid


def _build(name: str, places: Sequence[Setting], library: LensLibrary, issues: Diagnostics) -> Profile | None:
    given = {
        key: Setting(_masked(value, layer), layer, f"{prefix}.{key}")
        for section, layer, prefix in places
        for key, value in section.given().items()
    }
    merged = ProfileSection.model_construct(**values(given))
    for lens in merged.lenses:
        if lens not in library.voting and lens not in library.unreadable:
            given["lenses"].fault(f"`{lens}` is not a voting lens.", suggest(lens, library.voting))
    models, roles = profile_models(places), ("finder", *merged.lenses)
    for role, model in models.items():
        if role not in roles:
            model.fault("This is neither `finder` nor one of the profile's lenses.", suggest(role, roles))
    if merged.vote_template:
        _check_template(given["vote_template"])
    policy = _thresholds(merged, given.get("policy", places[-1]))
    if policy is None:
        return None
    level = Gate(policy, merged.fail_on, merged.block_at).level
    issues.notices += [f"Profile {name}: {warning}" for warning in policy_warnings(policy, level)]
    return Profile(
        id=name,
        brief=merged.brief,
        categories=merged.categories | {"other": merged.categories.get("other") or _OTHER},
        guidelines=merged.guidelines,
        paths=to_globs(merged.paths),
        lenses=tuple(library.voting[lens] for lens in merged.lenses if lens in library.voting),
        policy=policy,
        fail_on=merged.fail_on,
        block_at=merged.block_at,
        models=values(models),
        vote_template=merged.vote_template,
    )


def _masked(value: object, layer: Layer) -> object:
    return mask(value) if isinstance(value, str) and layer.kind != "built in" else value


def _thresholds(profile: ProfileSection, place: Setting) -> Thresholds | None:
    try:
        return resolve_policy(profile.policy, len(profile.lenses))
    except PolicyError as error:
        for level, message, remedy in error.faults:
            place.layer.source.fault(f"{place.key}.{level}" if level else place.key, message, remedy)
        return None


def _check_template(template: Setting) -> None:
    used = template_variables(template.value)
    for name in sorted(used - VOTE_VARIABLES):
        template.fault(f"`{{{{{name}}}}}` is not a variable.", suggest(name, sorted(VOTE_VARIABLES)))
    if "lens.question" not in used:
        template.fault("The template never asks the lens's question.", "Add {{lens.question}}.")
