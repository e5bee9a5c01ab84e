"""Resolve a name and flags to the lens or profile, its models and its corpus. All usage errors are raised here."""

import json
from dataclasses import dataclass
from pathlib import Path

from lensgate.adapters.config.load import check_local, load_config
from lensgate.adapters.corpus import builtin_corpus, read_corpus
from lensgate.adapters.git.repository import Repository
from lensgate.adapters.models.catalog import endpoint_problem
from lensgate.domain.base import digest
from lensgate.domain.calls import ModelEndpoint
from lensgate.domain.errors import UsageError
from lensgate.domain.evaluation.case import Case, Corpus
from lensgate.domain.evaluation.panel_gate import KINDS
from lensgate.domain.evaluation.records import profile_version
from lensgate.domain.evaluation.result import EvaluationSubject
from lensgate.domain.settings import Config
from lensgate.domain.stakeholder.lens import LensPolicy, ProductContext, StakeholderLens
from lensgate.domain.stakeholder.lens_rules import by_any_name
from lensgate.domain.text import suggest
from lensgate.domain.voting.profile import Profile
from lensgate.domain.voting.selection import models_by_role
from lensgate.flows.prepare import open_repository
from lensgate.stages.choose_models import resolve_endpoints, with_default_model
from lensgate.stages.relay import with_relay
from lensgate.stages.stakeholder.route import isolation_problem, lens_roles


@dataclass(frozen=True, kw_only=True)
class EvalOptions:
    name: str
    model: str | None = None
    relay: Path | None = None
    corpus: Path | None = None
    no_context: bool = False
    concurrency: int | None = None
    allow_degraded_lens_isolation: bool = False
    dry_run: bool = False
    repo: Path | None = None
    config: Path | None = None


@dataclass(frozen=True)
class EvalTarget:
    options: EvalOptions
    repo: Repository | None
    tested: StakeholderLens | Profile
    subject: EvaluationSubject
    corpus: Corpus
    """Only the cases that will be run."""
    config: Config
    endpoints: dict[str, ModelEndpoint]
    notices: tuple[str, ...]


def resolve_target(options: EvalOptions) -> EvalTarget:
    repo = open_repository(options.repo)
    config, notices = with_default_model(_config(options, repo), dry_run=options.dry_run)
    tested = _find(options.name, config)
    if isinstance(tested, Profile):
        name, models = tested.id, models_by_role(tested, config)
    else:
        name, models = tested.lens, {role: config.model(role) for role in lens_roles(tested)}
    endpoints, sized = resolve_endpoints(set(models.values()), config)
    problems = _endpoint_problems(options, tested, endpoints)
    if problems and not options.dry_run:
        raise UsageError("\n".join(problems))
    corpus, left_out = _applicable_cases(_corpus(options, name), tested)
    subject = _subject(
        tested, {role: endpoints[model].model for role, model in models.items()}, corpus, options, config
    )
    return EvalTarget(
        options, repo, tested, subject, corpus, config, endpoints, (*notices, *sized, *problems, *left_out)
    )


def _config(options: EvalOptions, repo: Repository | None) -> Config:
    """Load the project's lenses, profiles and models, without its policy, product context or decisions."""
    config = check_local(repo, options.config)[0]
    limits = {"surrounding_tokens": 0} if options.no_context else {}
    limits |= {} if options.concurrency is None else {"concurrency": options.concurrency}
    # Called only to validate the flags.
    load_config(
        None, trusted_commit=None, trusted_ref=None, worktree=False, config_dir=None, model=options.model, limits=limits
    )
    changes = {
        "limits": config.limits.model_copy(update=limits),
        "guidelines": config.guidelines if options.corpus else "",
        "lens_policy": LensPolicy(),
        "product_context": ProductContext(),
        "decisions": (),
    }
    if options.model is not None:
        changes["models"] = {"default": options.model}
        changes["profiles"] = {name: each.model_copy(update={"models": {}}) for name, each in config.profiles.items()}
    return with_relay(config.model_copy(update=changes), options.relay, options.model, dry_run=options.dry_run)


def _find(name: str, config: Config) -> StakeholderLens | Profile:
    known: dict[str, StakeholderLens | Profile] = {**config.profiles, **by_any_name(config.stakeholder_lenses.values())}
    if isinstance(found := known.get(name), StakeholderLens) and found.status == "DEFERRED":
        raise UsageError(f"The lens {found.lens} is DEFERRED and cannot run.", "See `lensgate lenses list`.")
    if found:
        return found
    for profile in config.profiles.values():
        if any(lens.id == name for lens in profile.lenses):
            raise UsageError(f"{name} votes as part of a profile.", f"`lensgate eval {profile.id}` gives its figures.")
    raise UsageError(f"There is no stakeholder lens or profile called {name!r}.", suggest(name, known))


def _endpoint_problems(
    options: EvalOptions, tested: StakeholderLens | Profile, endpoints: dict[str, ModelEndpoint]
) -> list[str]:
    problems = [endpoint_problem(endpoint) for endpoint in endpoints.values()]
    if isinstance(tested, StakeholderLens):
        problems.append(isolation_problem(list(endpoints.values()), False, options.allow_degraded_lens_isolation))
    return list(dict.fromkeys(filter(None, problems)))


def _corpus(options: EvalOptions, name: str) -> Corpus:
    if corpus := read_corpus(options.corpus) if options.corpus else builtin_corpus(name):
        return corpus
    raise UsageError(f"No corpus ships for {name}.", "Give --corpus DIR; `lensgate eval add-case` builds one.")


def _applicable_cases(corpus: Corpus, tested: StakeholderLens | Profile) -> tuple[Corpus, list[str]]:
    def applies(case: Case) -> bool:
        return isinstance(tested, StakeholderLens) or (case.kind in KINDS and not case.plan)

    cases = tuple(filter(applies, corpus.cases))
    ids = {case.id for case in cases}
    cases = tuple(case for case in cases if case.twin_of is None or case.twin_of in ids)
    if not cases:
        raise UsageError(f"No case of {corpus.name} is one that a profile can review.", "Add code changes to it.")
    known = tested.categories if isinstance(tested, Profile) else tested.severity
    for case in cases:
        for label in case.expect:
            if label.categories and {each.casefold() for each in known}.isdisjoint(map(str.casefold, label.categories)):
                raise UsageError(
                    f"No finding could match a label of the case {case.id}, which takes {', '.join(label.categories)}.",
                    f"Use some of {', '.join(known)}, or none.",
                )
    validator = corpus.validator if isinstance(tested, StakeholderLens) and tested.safety_directive else ()
    left_out = [case.id for case in corpus.cases if case not in cases]
    notices = [f"Left out, as they are for stakeholder lenses: {', '.join(left_out)}."] if left_out else []
    return corpus.model_copy(update={"cases": cases, "validator": validator}), notices


def _subject(
    tested: StakeholderLens | Profile, models: dict[str, str], corpus: Corpus, options: EvalOptions, config: Config
) -> EvaluationSubject:
    if isinstance(tested, Profile):
        name, versions = tested.id, {lens.id: lens.version for lens in tested.lenses}
        version = profile_version(tested)
    else:
        name, versions, version = tested.lens, {tested.lens: tested.version}, tested.version
    return EvaluationSubject(
        kind="profile" if isinstance(tested, Profile) else "lens",
        name=name,
        version=version,
        lens_versions=versions,
        model=next(iter(models.values())),
        models=models,
        corpus=corpus.name,
        corpus_digest=digest(json.dumps(corpus.model_dump(mode="json", exclude={"name"}), sort_keys=True), length=12),
        builtin_corpus=options.corpus is None,
        cases=len(corpus.cases),
        labelled_by=tuple(sorted({case.labelled_by for case in corpus.cases})),
        surrounding_tokens=config.limits.surrounding_tokens,
    )
