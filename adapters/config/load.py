"""Validate every source of configuration and merge them into one `Config`."""

import posixpath
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from lensgate.adapters.config import models, trust
from lensgate.adapters.config.config_file import ConfigFile
from lensgate.adapters.config.layers import Layer, Setting, invocation_layers, merge_by_key, user_layers, values
from lensgate.adapters.config.library import DEFAULT_JUDGES, LensLibrary, load_library
from lensgate.adapters.config.patterns import LOCK_FILE_GLOBS, to_globs
from lensgate.adapters.config.profiles import build_profiles, profile_definitions, profile_models
from lensgate.adapters.config.project_files import DecisionsFile, LensPolicyFile, ProductContextFile
from lensgate.adapters.config.source import Diagnostics, read_file
from lensgate.adapters.config.trust import ProjectConfig, config_edit_notice
from lensgate.adapters.config.yaml_file import read_text
from lensgate.adapters.git.repository import Repository
from lensgate.domain.contract.terms import Check, ContractSettings
from lensgate.domain.decisions import Decision
from lensgate.domain.masking import mask
from lensgate.domain.settings import Config, Limits
from lensgate.domain.stakeholder.lens import CONTEXT_FIELDS, Artifact, LensPolicy, MandatoryRule, ProductContext
from lensgate.domain.stakeholder.lens_rules import by_any_name
from lensgate.domain.text import closest_match, suggest

__all__ = ["builtin_config", "check_local", "config_edit_notice", "load_config", "load_lenses", "load_local"]


def load_config(
    repo: Repository | None,
    *,
    trusted_commit: str | None,
    trusted_ref: str | None,
    worktree: bool,
    config_dir: Path | None,
    model: str | None,
    limits: Mapping[str, float],
) -> tuple[Config, list[str]]:
    """Return the configuration that judges a change, and notices. Raises ConfigError with every problem."""
    issues = Diagnostics()
    if repo and config_dir is None:
        project = trust.from_base(repo, trusted_commit, trusted_ref, worktree, issues)
    else:
        project = _local_project(repo, config_dir, issues)
    return _merge(user_layers(issues), project, invocation_layers(model, limits, issues), issues), issues.notices


def load_local(repo: Repository | None, config_dir: Path | None = None) -> Config:
    """Load the configuration on disk, for commands that judge no change. A repository's restrictions still apply."""
    return check_local(repo, config_dir)[0]


def check_local(
    repo: Repository | None, config_dir: Path | None = None, *, model: str | None = None
) -> tuple[Config, list[str]]:
    """Return what `load_local` does, and the notices."""
    issues = Diagnostics()
    project = _local_project(repo, config_dir, issues)
    return _merge(user_layers(issues), project, invocation_layers(model, {}, issues), issues), issues.notices


def builtin_config() -> Config:
    return _merge([], ProjectConfig(), [], Diagnostics())


def load_lenses(repo: Repository | None, config_dir: Path | None = None) -> LensLibrary:
    """Load only the lenses, so that they can be listed while config.yaml is invalid."""
    issues = Diagnostics()
    library = load_library(_local_project(repo, config_dir, issues).folder.lenses, issues)
    issues.raise_problems()
    return library


def _local_project(repo: Repository | None, config_dir: Path | None, issues: Diagnostics) -> ProjectConfig:
    if config_dir is not None:
        return trust.from_config_dir(config_dir, repo, issues)
    return trust.from_disk(repo, issues) if repo else ProjectConfig()


def _merge(user: Sequence[Layer], project: ProjectConfig, invocation: Sequence[Layer], issues: Diagnostics) -> Config:
    library = load_library(project.folder.lenses, issues)
    content, source = read_file(project.folder.files.get("config.yaml"), ConfigFile, issues, has_rules=True)
    own = Layer(content, source, "repository" if project.in_repository else "own file")
    if project.in_repository:
        models.refuse_machine_settings(own)
    layers = [*user, own, *invocation]
    top = merge_by_key(layers, "", ConfigFile.given)
    merged = ConfigFile.model_construct(**values(top))

    definitions = profile_definitions(layers, issues)
    for name in values(top).get("default_profiles", ()):
        if name not in definitions:
            top["default_profiles"].fault(f"`{name}` is not a profile.", suggest(name, definitions))
    roles = models.role_models(layers, library)
    judges = merge_by_key(layers, "contract.models.", lambda file: file.contract.models)
    tables = [roles, judges, *map(profile_models, definitions.values())]
    models.check_named_models((model for table in tables for model in table.values()), layers)

    config = Config(
        profiles=build_profiles(definitions, library, issues),
        default_profiles=tuple(merged.default_profiles),
        models=values(roles),
        model_settings=models.model_settings(layers),
        relay=merged.relay,
        forbid_models=tuple(pattern for layer in layers for pattern in layer.content.forbid_models),
        provider_limits=values(merge_by_key(layers, "provider_limits.", lambda file: file.provider_limits)),
        limits=Limits(**values(merge_by_key(layers, "limits.", lambda file: file.limits.given()))),
        exclude=(LOCK_FILE_GLOBS if merged.exclude_lock_files else ())
        + to_globs(pattern for layer in layers for pattern in layer.content.exclude),
        exclude_generated=merged.exclude_generated,
        guidelines=_guidelines(project, issues),
        house_rules=merged.house_rules,
        stakeholder_lenses=library.stakeholder,
        lens_policy=lens_policy(project, library, issues),
        product_context=product_context(project, library, issues),
        contract=contract_settings(layers, judges, library),
        checks=checks(top.get("checks")),
        decisions=shared_decisions(project, issues),
        lens_events_retention_days=merged.lens_events_retention_days,
        sources=(*_names(invocation), *project.origin, *_names(user), "built-in defaults"),
    )
    issues.raise_problems()
    issues.notices += _unused_lens_notices(config, library)
    return config


def _unused_lens_notices(config: Config, library: LensLibrary) -> list[str]:
    used = {("voting", lens.id) for profile in config.profiles.values() for lens in profile.lenses}
    used |= {("contract", lens.id) for lens in config.contract.lenses}
    keys = {"voting": "a profile's `lenses`", "contract": "`contract.lenses`"}
    return [
        f"{source.name} is never asked. Add `{name}` to {keys[panel]}."
        for (panel, name), source in library.project_files.items()
        if panel in keys and (panel, name) not in used
    ]


def _names(layers: Sequence[Layer]) -> list[str]:
    return list(dict.fromkeys(layer.source.name for layer in reversed(layers)))


def _guidelines(project: ProjectConfig, issues: Diagnostics) -> str:
    if file := project.folder.files.get("guidelines.md"):
        with issues.collecting():
            return mask(read_text(file.data, file.name).strip())
    return ""


def contract_settings(layers: Sequence[Layer], models: Mapping[str, Setting], library: LensLibrary) -> ContractSettings:
    given = merge_by_key(layers, "contract.", lambda file: file.contract.given())
    known = [*library.contract, *library.unreadable]
    judges = values(given).get("lenses", DEFAULT_JUDGES)
    veto = values(given).get("veto", [])
    for key, names in (("lenses", judges), ("veto", veto)):
        for name in names:
            if name not in known:
                given[key].fault(f"`{name}` is not a contract lens.", suggest(name, library.contract))
            elif name not in judges:
                given[key].fault(f"`{name}` has a veto but is not a judge.", "Add it to contract.lenses.")
    for role, model in models.items():
        if role not in ("default", *known):
            model.fault("This is neither `default` nor a contract lens.", suggest(role, ["default", *library.contract]))
    lenses = tuple(library.contract[name] for name in judges if name in library.contract)
    return ContractSettings(lenses=lenses, veto=tuple(veto), models=values(models))


def checks(given: Setting | None) -> tuple[Check, ...]:
    if given is None:
        return ()
    found: dict[str, Check] = {}
    for section in given.value:
        if section.name in found:
            given.fault(f"Two checks are named `{section.name}`.", "Rename one.")
        found[section.name] = Check(**section.given())
    return tuple(found.values())


def lens_policy(project: ProjectConfig, library: LensLibrary, issues: Diagnostics) -> LensPolicy:
    content, source = read_file(project.folder.files.get("lens-policy.yaml"), LensPolicyFile, issues, has_rules=True)
    known, rules = by_any_name(library.stakeholder.values()), {}
    for rule, section in content.mandatory_lenses.items():
        key = f"mandatory_lenses.{rule}.lenses"
        for name in section.lenses:
            if name in library.unreadable:
                continue
            if name not in known:
                source.fault(key, f"`{name}` is not a stakeholder lens.", suggest(name, known))
            elif known[name].status != "READY":
                message = f"`{name}` is {known[name].status}, and only a READY lens can be mandatory."
                source.fault(key, message, "Remove it from the rule.")
        names = dict.fromkeys(known[name].lens for name in section.lenses if name in known)
        rules[rule] = MandatoryRule(surface_globs=to_globs(section.surface_globs), lenses=tuple(names))
    return LensPolicy(todo_target=content.todo_target, mandatory_lenses=rules)


def product_context(project: ProjectConfig, library: LensLibrary, issues: Diagnostics) -> ProductContext:
    content, source = read_file(project.folder.files.get("product-context.yaml"), ProductContextFile, issues)
    wanted = {
        name for lens in library.stakeholder.values() for name in lens.required_artifacts + lens.optional_artifacts
    }
    wanted.update(CONTEXT_FIELDS)
    artifacts = {}
    for name, section in content.artifacts.items():
        if name not in wanted and not library.unreadable:
            if close := closest_match(name, wanted, cutoff=0.85):
                source.fault(f"artifacts.{name}", "No lens asks for this artifact.", f"Did you mean `{close}`?")
            else:
                issues.notices.append(f"{source.name}: no lens asks for the artifact `{name}`.")
        try:
            with issues.collecting():
                artifacts[name] = (
                    _read_artifact(section.path, project) if section.path else Artifact(text=mask(section.text or ""))
                )
        except ValueError as error:
            source.fault(f"artifacts.{name}.path", *error.args)
    fields = {name: mask(text) for name in CONTEXT_FIELDS if (text := getattr(content, name))}
    return ProductContext(fields=fields, artifacts=artifacts)


def _read_artifact(written: str, project: ProjectConfig) -> Artifact:
    """Read an artifact from the repository. Raises ValueError(message, remedy)."""
    path = posixpath.normpath(written.replace("\\", "/"))
    if re.match(r"/|~/|[A-Za-z]:|\.\.(/|$)", path) or not path.isprintable():
        raise ValueError("This path leads out of the repository.", "Write it from the repository's root.")
    data = project.read_artifact(path)
    text = "" if data is None else read_text(data, path)
    if "\0" in text:
        raise ValueError(f"{path} is not a text file.", "Point at a plain-text or Markdown version.")
    return Artifact(text=mask(text), path=path)


def shared_decisions(project: ProjectConfig, issues: Diagnostics) -> tuple[Decision, ...]:
    content, _ = read_file(project.folder.files.get("decisions.yaml"), DecisionsFile, issues)
    return tuple(
        Decision.model_validate(entry.given() | {"reason": mask(entry.reason), "source": "shared"})
        for entry in content.decisions
    )
