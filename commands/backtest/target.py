"""Turn a backtest's options into one pinned job for each case. Usage errors come out here, before any model call."""

import asyncio
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from lensgate.adapters.config import trust
from lensgate.adapters.config.load import load_config
from lensgate.adapters.config.source import Diagnostics
from lensgate.adapters.git.history import is_ancestor, read_commit
from lensgate.adapters.git.repository import Repository
from lensgate.adapters.models.catalog import endpoint_problem
from lensgate.commands.backtest.case_file import read_cases
from lensgate.commands.backtest.mine import changed_files, mine
from lensgate.commands.evaluation.cases import copy_rules
from lensgate.domain.ages import parse_age
from lensgate.domain.backtest.case import Commit, PastCase
from lensgate.domain.backtest.result import Setup
from lensgate.domain.calls import ModelEndpoint
from lensgate.domain.errors import ConfigError, UsageError
from lensgate.domain.job import Job
from lensgate.domain.masking import mask
from lensgate.domain.options import ReviewOptions
from lensgate.domain.settings import Config
from lensgate.domain.voting.profile import Profile
from lensgate.domain.voting.selection import models_by_role, select_profiles
from lensgate.flows.context import gather_or_cancel
from lensgate.flows.prepare import open_repository
from lensgate.flows.review import prepare
from lensgate.stages.backtest.catch import Fix
from lensgate.stages.choose_models import resolve_endpoints, with_default_model
from lensgate.stages.relay import with_relay

DEFAULT_LIMIT = 20


@dataclass(frozen=True, kw_only=True)
class BacktestOptions:
    """Each field is the `lensgate backtest` flag of the same name."""

    repo: Path | None = None
    cases: Path | None = None
    clones: Path | None = None
    half: str | None = None
    since: str | None = None
    limit: int | None = None
    profiles: Sequence[str] = ()
    plain: bool = False
    model: str | None = None
    relay: Path | None = None
    config: Path | None = None
    concurrency: int | None = None
    max_cost_usd: float | None = None
    no_cache: bool = False
    dry_run: bool = False


@dataclass(frozen=True)
class PreparedCase:
    case: PastCase
    repo: Repository
    job: Job
    fix: Fix | None
    """Kept apart from the job, so that no reviewer can be shown it."""


@dataclass(frozen=True)
class BacktestTarget:
    options: BacktestOptions
    setup: Setup
    cases: list[PreparedCase]
    notices: tuple[str, ...]


@dataclass(frozen=True)
class _Reviewer:
    """Today's reviewer for one repository."""

    repo: Repository
    config: Config
    profiles: tuple[Profile, ...]
    models: list[str]
    endpoints: dict[str, ModelEndpoint]
    rules: Path
    """A copy of its settings and lenses, which `prepare` reads in place of the old commit's."""
    notices: list[str] = field(default_factory=list)


def prepare_backtest(options: BacktestOptions) -> BacktestTarget:
    _check_flags(options)
    cases = read_cases(options.cases, options.half) if options.cases else []
    with tempfile.TemporaryDirectory(prefix="lensgate-backtest-") as scratch:
        names = dict.fromkeys(case.repository for case in cases) or [None]
        reviewers = {
            name: _reviewer(_repository(name, options), options, Path(scratch, str(index)))
            for index, name in enumerate(names)
        }
        if not cases:
            cases = mine(reviewers[None].repo, limit=options.limit or DEFAULT_LIMIT, since=_timestamp(options.since))
        bugs, controls = [case for case in cases if case.fix], [case for case in cases if not case.fix]
        prepared = asyncio.run(_prepare_all([*bugs[: options.limit], *controls[: options.limit]], reviewers, options))
    used = list(reviewers.values())
    notices = tuple(dict.fromkeys(notice for each in used for notice in each.notices))
    if not prepared:
        raise UsageError("\n".join(["No case can be reviewed.", *notices]))
    return BacktestTarget(options, _setup(used, options), prepared, notices)


def _check_flags(options: BacktestOptions) -> None:
    if options.cases and options.since:
        raise UsageError("--since narrows the mining, which --cases replaces.", "Drop one of them.")
    if not options.cases and (options.half or options.clones):
        raise UsageError("--half and --clones are about a list of cases.", "Name it with --cases FILE.")
    if options.max_cost_usd is not None and not options.max_cost_usd > 0:
        raise UsageError(f"--max-cost-usd cannot be {options.max_cost_usd:g}.", "Use a number above 0.")


def _timestamp(since: str | None) -> float:
    if since is None:
        return 0
    try:
        age = parse_age(since)
        return (datetime.now(UTC) - age if age else datetime.fromisoformat(since)).timestamp()
    except (ValueError, OverflowError):
        raise UsageError(f"--since cannot use {since!r}.", "Give an age such as 90d, or a date: YYYY-MM-DD.") from None


def _repository(name: str | None, options: BacktestOptions) -> Repository:
    if name is None:
        if repo := open_repository(options.repo):
            return repo
        raise UsageError("This is not a git repository.", "Run it inside one, or pass --repo DIR.")
    if options.clones is None:
        raise UsageError(f"The list has cases from {name}.", f"Give --clones DIR, a folder that holds {name}.")
    folder = options.clones / name
    if not folder.is_dir() or not (repo := Repository.find(folder)):
        raise UsageError(f"{folder} is not a git repository.", f"Clone {name} there.")
    return repo


def _reviewer(repo: Repository, options: BacktestOptions, rules: Path) -> _Reviewer:
    """Load the configuration that a review of the working tree would use today, and check its models."""
    branch = repo.default_branch()
    tip, worktree = repo.resolve(branch) if branch else repo.head(), not repo.bare
    config, notices = load_config(
        repo,
        trusted_commit=tip,
        trusted_ref=branch,
        worktree=worktree,
        config_dir=options.config,
        model=options.model,
        limits={} if options.concurrency is None else {"concurrency": options.concurrency},
    )
    config = with_relay(config, options.relay, options.model, dry_run=options.dry_run)
    config, assumed = with_default_model(config, dry_run=options.dry_run)
    if not (profiles := select_profiles(ReviewOptions(profiles=options.profiles), config)):
        raise UsageError("A backtest measures voting profiles, and none is selected.", "Name one with --profile.")
    models = [model for profile in profiles for model in models_by_role(profile, config).values()]
    models = models[:1] if options.plain else models
    endpoints, sized = resolve_endpoints({*models, config.model("catch")}, config)
    problems = _endpoint_problems(endpoints, limited=bool(options.max_cost_usd or config.limits.max_cost_usd))
    if problems and not options.dry_run:
        raise UsageError("\n".join(problems))
    if options.config:
        project = trust.from_config_dir(options.config, repo, Diagnostics())
    else:
        project = trust.from_base(repo, tip, branch, worktree, Diagnostics())
    copy_rules(project.folder, rules)
    return _Reviewer(repo, config, profiles, models, endpoints, rules, [*notices, *assumed, *sized, *problems])


def _endpoint_problems(endpoints: Mapping[str, ModelEndpoint], *, limited: bool) -> list[str]:
    problems = [endpoint_problem(endpoint) for endpoint in endpoints.values()]
    problems += [
        f"A cost limit cannot be enforced, as {endpoint.model} has no known price. Give it a `price` under "
        "model_settings, or use --limit instead."
        for endpoint in endpoints.values()
        if limited and endpoint.price is None
    ]
    return list(dict.fromkeys(filter(None, problems)))


async def _prepare_all(
    cases: Sequence[PastCase], reviewers: Mapping[str | None, _Reviewer], options: BacktestOptions
) -> list[PreparedCase]:
    """Prepare every case. A mined one that cannot be reviewed is left out with a notice; a listed one is an error."""

    async def one(case: PastCase) -> PreparedCase | str:
        try:
            return await _prepare_case(case, reviewers[case.repository], options)
        except UsageError as error:
            if options.cases:
                raise UsageError(f"The case {case.name} cannot be run. {error.message}", error.remedy) from None
            return f"{case.name} is left out. {error.message}"

    prepared: dict[tuple[str, str | None], PreparedCase] = {}
    for case, each in zip(cases, await gather_or_cancel(map(one, cases)), strict=True):
        if isinstance(each, str):
            reviewers[case.repository].notices.append(each)
        elif prepared.setdefault((each.case.name, each.case.fix), each) is not each:
            raise UsageError(f"The case {case.name} is listed twice, and would count twice.", "Remove one.")
    return list(prepared.values())


async def _prepare_case(case: PastCase, reviewer: _Reviewer, options: BacktestOptions) -> PreparedCase:
    repo = reviewer.repo
    commit, fix = _with_parent(repo, case.commit), None
    facts = {"commit": commit.id, "subject": mask(commit.subject)}
    if case.fix:
        later = _with_parent(repo, case.fix)
        if is_ancestor(repo, later, commit):
            raise UsageError("Its fix does not come after it.", "Check that `commit` and `fix` are not swapped.")
        fix = Fix(mask(later.message), changed_files(repo, later, reviewer.config.exclude), mask(case.label))
        facts |= {"fix": later.id, "fix_subject": mask(later.subject), "label": fix.label}
    parent = commit.parents[0]
    review = ReviewOptions(
        repo=repo.root, base=parent, head=commit.id, config=reviewer.rules, profiles=options.profiles
    )
    job = await prepare(review, dry_run=True)  # The endpoints that will be used are already checked.
    if not job.change.readable:
        raise UsageError("It changes no file that a model would be shown.", "Take it out of the list.")
    guidelines, by_profile = _guidelines_at(parent, reviewer)
    pinned = {
        "config": reviewer.config.model_copy(update={"guidelines": guidelines, "decisions": ()}),
        "profiles": tuple(
            each.model_copy(update={"guidelines": by_profile.get(each.id, "")}) for each in reviewer.profiles
        ),
        "endpoints": reviewer.endpoints,
        "stakeholder": None,
        "use_cache": not options.no_cache,
        "notices": (),
    }
    return PreparedCase(case.model_copy(update=facts), repo, job.model_copy(update=pinned), fix)


def _with_parent(repo: Repository, ref: str) -> Commit:
    if (commit := read_commit(repo, ref)).parents:
        return commit
    raise UsageError(f"{commit.id[:10]} has no parent here.", "Name a later commit, or run `git fetch --unshallow`.")


def _guidelines_at(commit: str, reviewer: _Reviewer) -> tuple[str, dict[str, str]]:
    """Return the project's guidelines and each profile's as they were. Today's may have been written after the bug."""
    try:
        config, _ = load_config(
            reviewer.repo,
            trusted_commit=commit,
            trusted_ref=None,
            worktree=False,
            config_dir=None,
            model=None,
            limits={},
        )
    except ConfigError:
        reviewer.notices.append(f"The configuration at {commit[:10]} cannot be read, so its guidelines are not used.")
        return "", {}
    return config.guidelines, {name: profile.guidelines for name, profile in config.profiles.items()}


def _setup(reviewers: Sequence[_Reviewer], options: BacktestOptions) -> Setup:
    half = f", half {options.half}" if options.half else ""
    profiles = dict.fromkeys(profile.id for each in reviewers for profile in each.profiles)
    return Setup(
        reviewer="plain" if options.plain else "panel",
        profiles=() if options.plain else tuple(profiles),
        models=tuple(sorted({each.endpoints[model].model for each in reviewers for model in each.models})),
        judges=tuple(sorted({each.endpoints[each.config.model("catch")].model for each in reviewers})),
        source=f"listed in {options.cases.name}{half}" if options.cases else "mined from the history",
    )
