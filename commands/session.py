"""Open the run whose findings a person decides on or labels, with the repository and project to record them in."""

from dataclasses import dataclass
from datetime import UTC, date, datetime
from functools import cached_property
from pathlib import Path

from lensgate.adapters.config.load import load_local
from lensgate.adapters.git.repository import Repository
from lensgate.adapters.store.dispositions import decisions_for
from lensgate.adapters.store.home import current_actor
from lensgate.adapters.store.project import NO_REPOSITORY, project_slug
from lensgate.adapters.store.runs import stored_job
from lensgate.commands.stored import load_result
from lensgate.domain.errors import UsageError
from lensgate.domain.job import Job
from lensgate.domain.result import ReviewResult
from lensgate.domain.stakeholder.lens import TodoTarget
from lensgate.domain.triage import AnyFinding, check_names, with_current_decisions
from lensgate.domain.voting.findings import Finding
from lensgate.flows.prepare import open_repository


@dataclass(frozen=True)
class DecisionSession:
    result: ReviewResult
    project: str
    repo: Repository | None
    actor: str
    from_file: bool
    """Whether the result came from a file. That is untrusted, so it chooses neither the project nor any path."""

    def findings(self) -> list[AnyFinding]:
        """Return the run's findings with the current decisions applied."""
        return with_current_decisions(self.result, decisions_for(self.project), today())

    def job(self) -> Job | None:
        return None if self.from_file else stored_job(self.result.run_id)

    @cached_property
    def todo_target(self) -> TodoTarget | None:
        """Return the working tree's setting, else the run's, so that a user can set it and repeat the command."""
        if chosen := load_local(self.repo).lens_policy.todo_target:
            return chosen
        job = self.job()
        return job.config.lens_policy.todo_target if job else None

    @property
    def root(self) -> Path | None:
        return self.repo.root if self.repo and not self.repo.bare else None


def open_session(run: str | None = None, file: Path | None = None, folder: Path | None = None) -> DecisionSession:
    if run is not None and file is not None:
        raise UsageError("--run and --from each name a result.", "Give one of them.")
    if run and run.lower().endswith(".json"):
        file = Path(run)
    result, repo = load_result(file or run, repo=folder), open_repository(folder)
    check_names(result)
    theirs = result.meta.project
    if file is None and theirs == NO_REPOSITORY:
        repo = None
    project = project_slug(repo)
    if project != theirs and (file is None or repo is None):
        raise UsageError(
            f"Run {result.run_id} reviewed another repository than this folder's.",
            "Run this command in that repository, or name it with --repo.",
        )
    return DecisionSession(result, project, repo, current_actor(repo.root if repo else None), file is not None)


def source_of(finding: AnyFinding) -> tuple[str | None, str | None]:
    """Return the lens and the profile to record in the finding's events."""
    return (None, finding.profile) if isinstance(finding, Finding) else (finding.lens, None)


def today() -> date:
    """Return today's date in UTC, which is what the gate uses."""
    return datetime.now(UTC).date()
