"""Building a job from the options. Usage errors are raised here, before any model is called."""

import asyncio
from datetime import UTC, datetime
from pathlib import Path

from lensgate.adapters.change import read_change, tracked_files
from lensgate.adapters.code.reader import CodeReader
from lensgate.adapters.config.folder import FOLDER
from lensgate.adapters.config.house_rules import read_house_rules
from lensgate.adapters.config.load import config_edit_notice, load_config
from lensgate.adapters.contract.file import read_contract
from lensgate.adapters.git.entries import commit_entries
from lensgate.adapters.git.history import commit_messages
from lensgate.adapters.git.repository import Repository
from lensgate.adapters.locate import ChangeSpec, LocatedChange, locate
from lensgate.adapters.relay_folder import require_outside_change
from lensgate.adapters.sarif import read_candidates
from lensgate.adapters.store.project import project_slug
from lensgate.adapters.store.runs import new_run_id
from lensgate.domain.change import Change, Revision
from lensgate.domain.errors import UsageError
from lensgate.domain.house_rules import HouseRules
from lensgate.domain.interaction import Asker
from lensgate.domain.job import Job
from lensgate.domain.masking import mask
from lensgate.domain.options import ReviewOptions, split_names
from lensgate.domain.settings import Config
from lensgate.domain.voting.selection import select_profiles
from lensgate.flows.forge.accepts import with_accepts
from lensgate.flows.forge.pull_request import find_request
from lensgate.flows.recall import with_earlier_decisions, with_memory
from lensgate.stages.choose_models import panel_models, require_usable_endpoints, resolve_endpoints, with_default_model
from lensgate.stages.relay import with_relay
from lensgate.stages.stakeholder.plan import models_needed, plan_lenses
from lensgate.stages.stakeholder.route import LensChoice, Routed, route
from lensgate.stages.voting.ground import scanner_findings


def read_request(options: ReviewOptions, run_id: str | None, *, dry_run: bool) -> Job:
    """Return the job as far as the options and the repository tell. It has no lenses or endpoints yet."""
    repo = open_repository(options.repo)
    change, config, house_rules, notices = _read_change_and_config(options, repo, dry_run)
    root = repo.root if repo else None
    if config.relay:
        require_outside_change(Path(config.relay), change, root or Path.cwd())
    config, assumed = with_default_model(config, dry_run=dry_run)
    job = Job(
        run_id=run_id or new_run_id(),
        project=project_slug(repo),
        created_at=datetime.now(UTC),
        root=str(root) if root else None,
        change=change,
        config=config,
        house_rules=house_rules,
        profiles=select_profiles(options, config),
        candidates=tuple(each for path in options.candidates for each in read_candidates(Path(path), root)),
        contract=read_contract(Path(options.contract)) if options.contract else None,
        run_checks=options.run_checks,
        use_cache=not (options.no_cache or config.relay),
        tolerance=options.tolerance,
    )
    notices += [*_contract_notice(job, options), *_candidates_notice(job), *assumed]
    return job.model_copy(update={"notices": tuple(notices)})


def route_lenses(job: Job, options: ReviewOptions) -> Routed:
    return route(_lens_choice(options), job.change, job.config.stakeholder_lenses, job.config.lens_policy)


async def preflight_job(job: Job, routed: Routed, options: ReviewOptions, asker: Asker | None, dry_run: bool) -> Job:
    """Add the lenses' context, the models' endpoints and the request's accept comments to the job."""
    if not dry_run:  # `eval` and `backtest` prepare their jobs as dry runs, and so carry nothing.
        job = await asyncio.to_thread(with_memory, job)
    if asker:  # Nobody should answer questions only to learn that there is no key.
        endpoints, _ = resolve_endpoints(panel_models(job), job.config)
        require_usable_endpoints(job.model_copy(update={"endpoints": endpoints}))
    revision = job.change.revision
    if revision is None and job.root and (routed.selected or routed.recommended):
        revision = await asyncio.to_thread(_tracked_files, job.root, job.config)
    code = CodeReader(revision, job.config.exclude)
    plan, planned = await plan_lenses(_lens_choice(options), routed, job.change, job.config, code, asker)
    job = job.model_copy(update={"stakeholder": plan})
    _require_a_panel(job, options)
    models = panel_models(job) | (models_needed(plan, job.config) if plan else set())
    endpoints, sized = resolve_endpoints(models, job.config)
    job = job.model_copy(update={"endpoints": endpoints, "notices": (*job.notices, *planned, *sized)})
    if not dry_run:
        require_usable_endpoints(job)
    job = await asyncio.to_thread(with_accepts, job, store=not dry_run)
    return job if dry_run else await asyncio.to_thread(with_earlier_decisions, job)


def open_repository(folder: str | Path | None) -> Repository | None:
    """Open the named repository, which must exist, or else the one around the working directory, if any."""
    if folder is None:
        return Repository.find(Path.cwd())
    repo = Repository.find(Path(folder)) if Path(folder).is_dir() else None
    if repo is None:
        raise UsageError(f"{folder} is not a git repository.", "Point --repo at one, or leave it out.")
    return repo


def _tracked_files(root: str, config: Config) -> Revision | None:
    """Return where the lenses' context is read from, for a plan or a diff that does not apply to the repository."""
    repo = open_repository(root)
    return tracked_files(repo, config.exclude) if repo else None


def _read_change_and_config(
    options: ReviewOptions, repo: Repository | None, dry_run: bool
) -> tuple[Change, Config, tuple[HouseRules, ...], list[str]]:
    spec = ChangeSpec(
        base=options.base,
        head=options.head,
        staged=options.staged,
        diff=options.diff,
        plan=options.plan,
        untracked=options.untracked,
    )
    request = find_request(options.pr, spec, repo)
    if options.post and request is None:
        raise UsageError("--post needs a pull request.", "Name one with --pr N. In CI, give no other change flag.")
    located = request.located if request else locate(spec, repo)
    if repo and located.trusted_commit is None and not options.config and repo.head():
        raise UsageError(
            "There is no default branch to read .lensgate/ from, so its rules would be skipped.",
            "Fetch that branch and run `git remote set-head origin --auto`, or name the rules with --config DIR.",
        )
    config, notices = load_config(
        repo,
        trusted_commit=located.trusted_commit,
        trusted_ref=located.trusted_ref,
        worktree=located.origin.source == "worktree" and not options.base_rules,
        config_dir=Path(options.config) if options.config else None,
        model=options.model,
        limits=options.limits,
    )
    config = with_relay(config, options.relay, options.model, dry_run=dry_run)
    rules = config.lens_policy.mandatory_lenses.values() if options.no_mandatory_lenses is None else ()
    mandated = [glob for rule in rules for glob in rule.surface_globs]
    change, about_change = read_change(located, config.exclude, mandated, exclude_generated=config.exclude_generated)
    edited = None if options.config else config_edit_notice(_proposed_edits(change, located), located.trusted_ref)
    labels = tuple(dict.fromkeys(map(mask, (*(request.labels if request else ()), *options.labels))))
    description, base, head = request.description if request else "", located.origin.base, located.origin.head
    commits = commit_messages(repo, base, head) if repo and base and head and base != head and not description else ()
    change = change.model_copy(update={"labels": labels, "description": description, "commits": commits})
    return change, config, _house_rules(located, change, config), [*about_change, *notices, *filter(None, [edited])]


def _house_rules(located: LocatedChange, change: Change, config: Config) -> tuple[HouseRules, ...]:
    if not (config.house_rules and located.repo and located.trusted_commit):
        return ()
    changed = [path for file in change.readable for path in file.paths]
    return read_house_rules(located.repo, located.trusted_commit, changed, config.exclude)


def _proposed_edits(change: Change, located: LocatedChange) -> list[str]:
    """List the change's edits to `.lensgate/`, except uncommitted ones: those apply, with their own notice."""
    paths = [path for file in change.files for path in file.paths if path.partition("/")[0] == FOLDER]
    origin = located.origin
    if origin.source != "worktree" or not paths:
        return paths
    if not (located.repo and origin.base and origin.head):
        return []
    committed = {side.path for entry in commit_entries(located.repo, origin.base, origin.head) for side in entry.sides}
    return [path for path in paths if path in committed]


def _lens_choice(options: ReviewOptions) -> LensChoice:
    return LensChoice(
        names=split_names(options.lens),
        group=options.lenses,
        draft=options.lens_draft,
        surfaces=split_names(options.surfaces),
        context=options.context,
        bypass_reason=options.no_mandatory_lenses,
        allow_degraded_isolation=options.allow_degraded_lens_isolation,
        yes=options.yes,
    )


def _require_a_panel(job: Job, options: ReviewOptions) -> None:
    if job.profiles or job.contract or (job.stakeholder and job.stakeholder.selections):
        return
    if job.change.is_empty and (options.lens or options.lenses):
        return
    raise UsageError(
        "Nothing would read this change: the voting panel is off, no lens is selected and there is no contract.",
        "Name a lens with --lens NAME (see `lensgate lenses list`), or give --contract FILE.",
    )


def _contract_notice(job: Job, options: ReviewOptions) -> list[str]:
    """Warn if the change edits its own contract, or a symbolic link on the way to it."""
    if not options.contract:
        return []
    given = Path(options.contract).absolute()
    steps = {given.resolve(), *(step.parent.resolve() / step.name for step in (given, *given.parents))}
    changed = (path for file in job.change.files for path in file.paths)
    edited = next((path for path in changed if Path(job.root or "", path).absolute() in steps), None)
    return [f"The change edits its own contract, {edited}. Check that it was not weakened."] if edited else []


def _candidates_notice(job: Job) -> list[str]:
    if not job.candidates:
        return []
    used = {profile.id: count for profile in job.profiles if (count := len(scanner_findings(job, profile)))}
    where = " and ".join(used) or job.profiles[0].id
    return [f"{sum(used.values())} of {len(job.candidates)} scanner results are on changed lines and go to {where}."]
