"""Selecting a change's lenses, whatever its size or history, and finding their endpoints and isolation."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from lensgate.domain.calls import Isolation, ModelEndpoint
from lensgate.domain.change import Change
from lensgate.domain.code_format import format_path
from lensgate.domain.errors import UsageError
from lensgate.domain.globs import matches
from lensgate.domain.job import Job
from lensgate.domain.masking import mask
from lensgate.domain.stakeholder.context import check_keys
from lensgate.domain.stakeholder.lens import LensPolicy, Skill, StakeholderLens
from lensgate.domain.stakeholder.lens_rules import by_any_name
from lensgate.domain.stakeholder.named_paths import named_paths
from lensgate.domain.stakeholder.plan import Bypass, Selection
from lensgate.domain.text import LOOSE_CUTOFF, suggest

Registry = Mapping[str, StakeholderLens]


@dataclass(frozen=True)
class LensChoice:
    """What the user asked for."""

    names: tuple[str, ...] = ()
    group: Literal["recommended", "all"] | None = None
    draft: bool = False
    surfaces: tuple[str, ...] = ()
    context: Mapping[str, str] = field(default_factory=dict)
    bypass_reason: str | None = None
    allow_degraded_isolation: bool = False
    yes: bool = False


@dataclass(frozen=True)
class Routed:
    selected: tuple[Selection, ...]
    recommended: tuple[Selection, ...]
    """Neither mandatory nor named, so they await a confirmation."""
    bypass: Bypass | None


def route(choice: LensChoice, change: Change, registry: Registry, policy: LensPolicy) -> Routed:
    check_keys(choice.context, registry.values())
    skill: Skill = "plan" if change.origin.source == "plan" else "review"
    named = {_named(name, choice.draft, skill, registry).lens for name in choice.names}
    rules = _matching_rules(change, registry, policy)
    bypass = _bypass(choice.bypass_reason, rules, policy)
    selected: list[Selection] = []
    recommended: list[Selection] = []
    for name, lens in sorted(registry.items()):
        own = {} if bypass else {r: files for r, files in rules.items() if name in policy.mandatory_lenses[r].lenses}
        grouped = choice.group if lens.status == "READY" and _supports(lens, skill) else None
        # A mandatory rule holds even for a change of which nothing can be read.
        if not own and (change.is_empty or not (name in named or grouped)):
            continue
        triggering, triggers = _triggers(lens, change, choice.surfaces)
        reasons = [f"mandatory rule {rule} matches {some_paths(files)}" for rule, files in own.items()]
        if name in named:
            reasons.append("named with --lens")
        if grouped == "all":
            reasons.append("selected by --lenses all")
        target = selected if reasons else recommended
        if reasons := reasons + (triggers if grouped == "recommended" else []):
            target.append(
                Selection(
                    lens=lens,
                    mandatory=bool(own),
                    reasons=tuple(reasons),
                    mandated_files=tuple(sorted({path for files in own.values() for path in files})),
                    triggering_files=triggering,
                )
            )
    return Routed(tuple(selected), tuple(recommended), bypass)


def trigger_values(lens: StakeholderLens, kind: str) -> list[str]:
    pairs = (trigger.partition("=") for trigger in lens.invocation_triggers.semantic_triggers)
    return [value for key, _, value in pairs if key == kind]


def some_paths(paths: tuple[str, ...]) -> str:
    return ", ".join(map(format_path, paths[:3])) + (f" and {len(paths) - 3} more" if len(paths) > 3 else "")


def _supports(lens: StakeholderLens, skill: Skill) -> bool:
    return skill in lens.primary_skill + lens.supported_skills


def _named(name: str, draft: bool, skill: Skill, registry: Registry) -> StakeholderLens:
    known = by_any_name(registry.values())
    if name in ("all", "recommended"):
        raise UsageError(f"`{name}` is a group, not a lens.", f"Use `--lenses {name}`.")
    if name not in known:
        raise UsageError(
            f"There is no stakeholder lens called {name!r}.",
            f"{suggest(name, known, '', LOOSE_CUTOFF)} See `lensgate lenses list`.".strip(),
        )
    lens = known[name]
    if lens.status == "DEFERRED":
        raise UsageError(f"The lens {lens.lens} is DEFERRED and cannot run.", "See `lensgate lenses list` for others.")
    if lens.status == "DRAFT" and not draft:
        raise UsageError(f"The lens {lens.lens} is a DRAFT.", "Add --lens-draft to run it all the same.")
    if not _supports(lens, skill):
        given, remedy = ("plans", "Give it a code change.") if skill == "plan" else ("code", "Give it a --plan.")
        raise UsageError(f"The lens {lens.lens} does not review {given}.", remedy)
    return lens


def _touched(change: Change, globs: tuple[str, ...]) -> tuple[str, ...]:
    """Return the files that match. Both sides of a rename count, as do deleted, excluded and binary files."""
    return tuple(file.path for file in change.files if any(matches(path, globs) for path in file.paths))


def _matching_rules(change: Change, registry: Registry, policy: LensPolicy) -> dict[str, tuple[str, ...]]:
    matching = {}
    for name, rule in sorted(policy.mandatory_lenses.items()):
        for lens in rule.lenses:
            if lens not in registry or registry[lens].status != "READY":
                raise UsageError(
                    f"The mandatory rule {name} names {lens}, which is not a READY lens.",
                    "Correct .lensgate/lens-policy.yaml.",
                )
        if files := _touched(change, rule.surface_globs):
            matching[name] = files
    return matching


def binary_only_problem(job: Job, selection: Selection) -> str | None:
    """Say so if one of the lens's mandatory rules matches binary files alone, of which it would see just the names."""
    binary = {file.path for file in job.change.revealing().files if file.content == "binary"}
    for name, rule in sorted(job.config.lens_policy.mandatory_lenses.items()) if selection.mandatory else ():
        files = _touched(job.change, rule.surface_globs)
        if files and selection.lens.lens in rule.lenses and binary.issuperset(files):
            return f"The rule {name} matches only binary files, which no lens can read: {some_paths(files)}."
    return None


def _bypass(reason: str | None, rules: Mapping[str, object], policy: LensPolicy) -> Bypass | None:
    if reason is None:
        return None
    # Zero-width and control characters would show as no reason at all.
    if not any(character.isalnum() for character in reason):
        raise UsageError("--no-mandatory-lenses needs a reason.", "Say why; the reason is shown and stored.")
    lenses = sorted({lens for rule in rules for lens in policy.mandatory_lenses[rule].lenses})
    return Bypass(reason=mask(reason.strip()), lenses=tuple(lenses), rules=tuple(rules)) if lenses else None


def _triggers(lens: StakeholderLens, change: Change, surfaces: tuple[str, ...]) -> tuple[tuple[str, ...], list[str]]:
    """Return the files that match the lens's own triggers, and every match in words."""
    files = _touched(change, lens.invocation_triggers.path_globs)
    reasons = [f"changed path {some_paths(files)}"] if files else []
    for plan in change.files if change.origin.source == "plan" else ():
        if paths := named_paths("\n".join(line.text for line in plan.lines()), lens.invocation_triggers.path_globs):
            files += (plan.path,)
            reasons.append(f"the plan names {some_paths(paths)}")
    for marker in trigger_values(lens, "file_metadata"):
        marked = tuple(
            file.path
            for file in change.files
            if any(marker in row and row[0] == "+" for hunk in file.hunks for row in hunk.rows)
        )
        if marked:
            files += marked
            reasons.append(f"marker {marker} in {some_paths(marked)}")
    labels = {label.casefold() for label in change.labels}
    reasons += [f"label {label}" for label in trigger_values(lens, "pr_label") if label.casefold() in labels]
    reasons += [f"--surface {surface}" for surface in trigger_values(lens, "user_declared") if surface in surfaces]
    return tuple(sorted(set(files))), reasons


def lens_roles(lens: StakeholderLens) -> list[str]:
    return [lens.lens, "safety"] if lens.safety_directive else [lens.lens]


def role_endpoint(job: Job, role: str) -> ModelEndpoint:
    return job.endpoints[job.config.model(role)]


def lens_endpoints(job: Job, lens: StakeholderLens) -> list[ModelEndpoint]:
    """Return the lens's own endpoint, then its validator's if it has one."""
    return [role_endpoint(job, role) for role in lens_roles(lens)]


def isolation_of(endpoints: Sequence[ModelEndpoint]) -> Isolation:
    return "tool-free" if all(endpoint.isolation == "tool-free" for endpoint in endpoints) else "behavioral"


def isolation_problem(endpoints: Sequence[ModelEndpoint], mandatory: bool, allow_degraded: bool) -> str | None:
    loose = [endpoint.model for endpoint in endpoints if endpoint.isolation == "behavioral"]
    if not loose or (allow_degraded and not mandatory):
        return None
    other = ", which a mandatory lens requires." if mandatory else ", or pass --allow-degraded-lens-isolation."
    return f"{loose[0]} cannot be kept from using tools. Choose a tool-free model{other}"
