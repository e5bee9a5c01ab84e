"""Turning each case into a job as a user's change would be: through `prepare`, from a scratch repository."""

import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from lensgate.adapters.config import trust
from lensgate.adapters.config.folder import Folder
from lensgate.adapters.config.source import Diagnostics
from lensgate.adapters.git.scratch import Branch, scratch_repository
from lensgate.commands.evaluation.target import EvalTarget
from lensgate.domain.errors import UsageError
from lensgate.domain.evaluation.case import PLAN_PATH, Case
from lensgate.domain.evaluation.panel_gate import as_gating
from lensgate.domain.job import Job
from lensgate.domain.masking import mask
from lensgate.domain.options import ReviewOptions
from lensgate.domain.voting.profile import Profile
from lensgate.flows.review import prepare


@dataclass(frozen=True)
class CaseJobs:
    target: EvalTarget
    jobs: list[tuple[Case, Job]]
    plain: list[tuple[Case, Job]]
    """For a lens: the same changes, reviewed with the lens installed and not selected."""


@asynccontextmanager
async def case_jobs(target: EvalTarget) -> AsyncIterator[CaseJobs]:
    """Yield the cases' jobs. They read code from the scratch repository, so they run only inside the block."""
    cases = target.corpus.cases
    with tempfile.TemporaryDirectory(prefix="lensgate-eval-") as scratch:
        folder = Path(scratch)
        scratch_repository(folder / "repo", {_branch(case): Branch(case.before, case.after) for case in cases})
        copy_rules(_own_rules(target), folder / "config")
        jobs = [(case, await _job(target, case, folder)) for case in cases]
        compared = [case for case in cases if case.kind in ("positive", "negative") and not case.plan]
        compared = [] if isinstance(target.tested, Profile) else compared[:2]
        yield CaseJobs(
            target, jobs, [(case, await _prepare(case, _options(target, case, folder))) for case in compared]
        )


def _branch(case: Case) -> str:
    return f"case-{case.id}"


def _own_rules(target: EvalTarget) -> Folder:
    if target.options.config:
        return trust.from_config_dir(target.options.config, target.repo, Diagnostics()).folder
    return trust.from_disk(target.repo, Diagnostics()).folder if target.repo else Folder()


def copy_rules(own: Folder, folder: Path) -> None:
    """Copy a project's settings and lenses only. Its context would fill the gaps that a case leaves on purpose."""
    folder.mkdir()
    if settings := own.files.get("config.yaml"):
        (folder / "config.yaml").write_bytes(settings.data)
    for index, lens in enumerate(own.lenses):
        place = folder / "lenses" / str(index) / Path(lens.name).name
        place.parent.mkdir(parents=True)
        place.write_bytes(lens.data)


def _options(target: EvalTarget, case: Case, folder: Path) -> ReviewOptions:
    options = ReviewOptions(
        repo=folder / "repo", config=folder / "config", model=target.subject.model, context=case.context, no_cache=True
    )
    if not case.plan:
        return replace(options, base=f"refs/heads/{_branch(case)}~1", head=f"refs/heads/{_branch(case)}")
    plan = folder / _branch(case) / PLAN_PATH
    plan.parent.mkdir()
    plan.write_bytes(case.plan.encode())
    return replace(options, plan=plan)


async def _job(target: EvalTarget, case: Case, folder: Path) -> Job:
    options, tested = _options(target, case, folder), target.tested
    if isinstance(tested, Profile):
        job = await _prepare(case, replace(options, profiles=[tested.id]))
        job = job.model_copy(update={"profiles": (as_gating(tested),)})
    else:
        degraded = target.options.allow_degraded_lens_isolation
        alone = replace(options, lens=[tested.lens], lens_only=True, lens_draft=True)
        job = await _prepare(case, replace(alone, allow_degraded_lens_isolation=degraded))
        _require_context(case, job)
    return job.model_copy(update={"config": target.config, "endpoints": target.endpoints})


async def _prepare(case: Case, options: ReviewOptions) -> Job:
    """Prepare a case's job as a dry run, since the target's endpoints are the only ones used, and are checked."""
    try:
        job = await prepare(options, dry_run=True)
    except UsageError as error:
        raise UsageError(f"The case {case.id} cannot be run. {error.message}", error.remedy) from None
    readable = {file.path for file in job.change.readable}
    if not readable or any(label.file not in readable for label in case.expect):
        raise UsageError(
            f"No model would see all that the case {case.id} is about: its files are excluded or binary.",
            "Take them out of `exclude`, or pass --config with a folder that does not exclude them.",
        )
    return job.model_copy(update={"change": job.change.model_copy(update={"description": mask(case.description)})})


def _require_context(case: Case, job: Job) -> None:
    """Refuse a case that lacks required context: it would never reach the model, and yet count against it."""
    missing = job.stakeholder.selections[0].missing if job.stakeholder else ()
    if missing and case.kind != "insufficient_evidence":
        raise UsageError(
            f"The case {case.id} lacks {', '.join(missing)}, which the lens requires.", "Add it under `context`."
        )
