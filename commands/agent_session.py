"""Reviews on behalf of a coding agent, which chooses when to review and nothing else."""

import asyncio
from collections.abc import Awaitable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from lensgate.adapters.config.load import load_config
from lensgate.adapters.locate import ChangeSpec, locate
from lensgate.adapters.store.project import project_slug
from lensgate.adapters.store.runs import find_run, new_run_id, stored_job
from lensgate.commands.stored import load_result
from lensgate.domain.errors import UsageError
from lensgate.domain.interaction import Progress
from lensgate.domain.options import ReviewOptions, RunOptions
from lensgate.domain.result import ReviewResult
from lensgate.domain.voting.selection import models_by_role, select_profiles
from lensgate.flows import review as flow
from lensgate.flows.caller import Caller
from lensgate.flows.prepare import open_repository
from lensgate.reports.agent import AgentReport, Explanation, agent_report, explanation
from lensgate.stages.choose_models import resolve_endpoints, with_default_model


@dataclass(frozen=True, kw_only=True)
class AgentSettings:
    """What whoever sets up an agent may choose. Each field is the flag of the same name."""

    repo: Path | None = None
    base: str | None = None
    profiles: Sequence[str] | None = None
    model: str | None = None
    allow_incomplete: bool = False
    allow_transient: bool = False
    max_rounds: int = 3


class AgentSession:
    """Pins the base commit, the profiles, the model and the tolerances, and counts the rounds that did not pass."""

    def __init__(self, settings: AgentSettings, *, failed_rounds: int = 0) -> None:
        """Raise `UsageError` if no review could run with these settings."""
        repo = open_repository(settings.repo)
        located = locate(ChangeSpec(base=settings.base), repo)
        if repo is None or located.trusted_commit is None or located.trusted_ref is None:
            raise UsageError("There is no base branch to take the rules from.", "Commit to one, or pass --base REF.")
        config, _ = load_config(
            repo,
            trusted_commit=located.trusted_commit,
            trusted_ref=located.trusted_ref,
            worktree=False,
            config_dir=None,
            model=settings.model,
            limits={},
        )
        config, _ = with_default_model(config, dry_run=False)
        relay = None if settings.model else config.relay
        options = ReviewOptions(
            repo=repo.root,
            base=located.trusted_commit,
            base_rules=True,
            untracked=True,  # An agent's new files are seldom added yet.
            profiles=settings.profiles or (),
            model=None if relay else config.models["default"] or None,
            relay=relay,
            allow_incomplete=settings.allow_incomplete,
            allow_transient=settings.allow_transient,
            engine="direct",
        )
        profiles = select_profiles(options, config)
        if not relay:
            resolve_endpoints({model for each in profiles for model in models_by_role(each, config).values()}, config)
        self._options = replace(options, profiles=[each.id for each in profiles] or options.profiles)
        self._repo, self._base_ref, self._project = repo, located.trusted_ref, project_slug(repo)
        self._max_rounds = settings.max_rounds
        self.failed_rounds = failed_rounds
        self._runs: list[str] = []
        self._one_at_a_time = asyncio.Lock()

    async def review(self, progress: Progress) -> AgentReport:
        async with self._one_at_a_time:
            run_id = new_run_id()
            self._runs.append(run_id)
            return await self._round(flow.review(self._options, Caller(progress=progress, run_id=run_id)))

    async def retry(self, run: str | None, progress: Progress) -> AgentReport:
        """Retry one of this session's runs. Another's could have other rules or tolerances, or checks to run."""
        async with self._one_at_a_time:
            run_id = run or self._latest()
            if run_id is None or run_id not in self._runs:
                raise UsageError("Only a run that this server started can be retried.", "Call review.")
            return await self._round(flow.retry(run_id, RunOptions(engine="direct"), Caller(progress=progress)))

    def report(self, run: str | None) -> AgentReport:
        result = self._stored(run)
        report = agent_report(result)
        if result.run_id in self._runs:
            return report
        return _noting(report, "This server did not start that run, so its code and its rules may have been others.")

    def explain(self, finding: str, run: str | None) -> Explanation:
        return explanation(self._stored(run), finding)

    async def wait_until_idle(self) -> None:
        async with self._one_at_a_time:
            pass

    async def _round(self, review: Awaitable[ReviewResult]) -> AgentReport:
        report = agent_report(await review, out_of_rounds=self.failed_rounds + 1 >= self._max_rounds)
        self.failed_rounds = self.failed_rounds + 1 if report.next_action in ("fix", "retry") else 0
        tip = self._repo.attempt("rev-parse", "--verify", "--end-of-options", f"{self._base_ref}^{{commit}}").stdout
        if tip.decode().strip() == self._options.base:
            return report
        return _noting(report, f"{self._base_ref} has moved. Its earlier commit is the base until the server restarts.")

    def _latest(self) -> str | None:
        return next((run_id for run_id in reversed(self._runs) if stored_job(run_id)), None)

    def _stored(self, run: str | None) -> ReviewResult:
        result = load_result(find_run(run or self._latest(), self._project), repo=self._repo.root)
        if result.meta.project != self._project:
            raise UsageError(f"Run {result.run_id} belongs to another project.", "Leave out `run_id` for the latest.")
        return result


def _noting(report: AgentReport, notice: str) -> AgentReport:
    return report.model_copy(update={"notices": [notice, *report.notices]})
