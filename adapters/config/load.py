"""Every source of configuration, checked and merged into one `Config`."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from lensgate.adapters.config import contract, models, stakeholder, trust
from lensgate.adapters.config.config_file import ConfigFile
from lensgate.adapters.config.layers import Layer, invocation_layers, strongest, user_layers, values
from lensgate.adapters.config.library import Library, load_library
from lensgate.adapters.config.patterns import LOCK_FILE_GLOBS, to_globs
from lensgate.adapters.config.profiles import build_profiles, profile_definitions, profile_models
from lensgate.adapters.config.source import Issues, read_file
from lensgate.adapters.config.trust import Project, config_edit_notice
from lensgate.adapters.config.yaml_file import read_text
from lensgate.adapters.git.repository import Repository
from lensgate.domain.masking import mask
from lensgate.domain.settings import Config, Limits
from lensgate.domain.spelling import suggest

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
    """The configuration that judges a change, with notices. Raises ConfigError with every problem."""
    issues = Issues()
    if repo and config_dir is None:
        project = trust.from_base(repo, trusted_commit, trusted_ref, worktree, issues)
    else:
        project = _local_project(repo, config_dir, issues)
    return _merge(user_layers(issues), project, invocation_layers(model, limits, issues), issues), issues.notices


def load_local(repo: Repository | None, config_dir: Path | None = None) -> Config:
    """For commands that judge no change: the project's files as they are on disk, still as a repository's."""
    return check_local(repo, config_dir)[0]


def check_local(repo: Repository | None, config_dir: Path | None = None) -> tuple[Config, list[str]]:
    """`load_local`, with the notices."""
    issues = Issues()
    project = _local_project(repo, config_dir, issues)
    return _merge(user_layers(issues), project, invocation_layers(None, {}, issues), issues), issues.notices


def builtin_config() -> Config:
    return _merge([], Project(), [], Issues())


def load_lenses(repo: Repository | None, config_dir: Path | None = None) -> Library:
    """The lenses alone, so that they can be looked up while config.yaml is being put right."""
    issues = Issues()
    library = load_library(_local_project(repo, config_dir, issues).folder.lenses, issues)
    issues.raise_problems()
    return library


def _local_project(repo: Repository | None, config_dir: Path | None, issues: Issues) -> Project:
    if config_dir is not None:
        return trust.from_config_dir(config_dir, repo, issues)
    return trust.from_disk(repo, issues) if repo else Project()


def _merge(user: Sequence[Layer], project: Project, invocation: Sequence[Layer], issues: Issues) -> Config:
    library = load_library(project.folder.lenses, issues)
    content, source = read_file(project.folder.files.get("config.yaml"), ConfigFile, issues, has_rules=True)
    own = Layer(content, source, "repository" if project.in_repository else "own file")
    if project.in_repository:
        models.refuse_machine_settings(own)
    layers = [*user, own, *invocation]
    top = strongest(layers, "", ConfigFile.given)
    merged = ConfigFile.model_construct(**values(top))

    definitions = profile_definitions(layers, issues)
    for name in values(top).get("default_profiles", ()):
        if name not in definitions:
            top["default_profiles"].fault(f"`{name}` is not a profile.", suggest(name, definitions))
    roles = models.role_models(layers, library)
    judges = strongest(layers, "contract.models.", lambda file: file.contract.models)
    tables = [roles, judges, *map(profile_models, definitions.values())]
    models.check_named_models((model for table in tables for model in table.values()), layers)

    config = Config(
        profiles=build_profiles(definitions, library, issues),
        default_profiles=tuple(merged.default_profiles),
        models=values(roles),
        model_settings=models.model_settings(layers),
        forbid_models=tuple(pattern for layer in layers for pattern in layer.content.forbid_models),
        provider_limits=values(strongest(layers, "provider_limits.", lambda file: file.provider_limits)),
        limits=Limits(**values(strongest(layers, "limits.", lambda file: file.limits.given()))),
        exclude=(LOCK_FILE_GLOBS if merged.exclude_lock_files else ())
        + to_globs(pattern for layer in layers for pattern in layer.content.exclude),
        guidelines=_guidelines(project, issues),
        stakeholder_lenses=library.stakeholder,
        lens_policy=stakeholder.lens_policy(project, library, issues),
        product_context=stakeholder.product_context(project, library, issues),
        contract=contract.contract_settings(layers, judges, library),
        checks=contract.checks(top.get("checks")),
        decisions=stakeholder.shared_decisions(project, issues),
        lens_events_retention_days=merged.lens_events_retention_days,
        sources=(*_names(invocation), *project.origin, *_names(user), "built-in defaults"),
    )
    issues.raise_problems()
    issues.notices += _idle_lenses(config, library)
    return config


def _idle_lenses(config: Config, library: Library) -> list[str]:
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


def _guidelines(project: Project, issues: Issues) -> str:
    if file := project.folder.files.get("guidelines.md"):
        with issues.collecting():
            return mask(read_text(file.data, file.name).strip())
    return ""
