"""The last step: the panels' outputs become one result. No model has a say here."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime

from lensgate.adapters.code.reader import CodeReader
from lensgate.adapters.version import version
from lensgate.domain.calls import CallRecord
from lensgate.domain.change import FileChange
from lensgate.domain.contract.result import ContractResult
from lensgate.domain.decisions import Decision
from lensgate.domain.gaps import Gap, GapReason
from lensgate.domain.job import Job
from lensgate.domain.outcome import outcome_and_exit_code
from lensgate.domain.relay import with_awaited
from lensgate.domain.result import Coverage, CoverageStatus, Meta, PanelCoverage, ProfileRun, ReviewResult
from lensgate.domain.stakeholder.novelty import with_novelty
from lensgate.domain.stakeholder.result import StakeholderResult
from lensgate.domain.usage import total_usage
from lensgate.domain.voting.carrying import record_gaps, waiting_notices, with_history, without_repeats
from lensgate.domain.voting.findings import Finding
from lensgate.domain.voting.profile import LEVELS, SEVERITIES, Profile
from lensgate.domain.voting.selection import models_by_role
from lensgate.stages.code_binding import bind, identify
from lensgate.stages.voting.carry import with_traces
from lensgate.stages.voting.replacements import with_offered, without_replacements
from lensgate.stages.voting.tally import PartResult, ProfileOutcome, quality_score

_WITHHELD = {
    None: "The diff lacks its text. Review it from the repository, with --base.",
    "bytes": "Its bytes cannot be shown faithfully as text. Save it as UTF-8 and check any `working-tree-encoding`, "
    "take the executable bit or symlink off an asset, or add it to `exclude`.",
    "filter": "A git filter may encrypt it, so it was not sent. Add it to `exclude`. If the filter does not encrypt, "
    "review it with --staged or --head.",
}


def coverage(
    files: Sequence[FileChange], voting: Sequence[ProfileOutcome], others: Sequence[PanelCoverage]
) -> tuple[Coverage, ...]:
    """Return each file's coverage. Reviewed means read whole by its profiles or, with none, by one other panel."""

    def status(file: FileChange) -> CoverageStatus:
        if file.content == "excluded" or file.content == "binary":
            return file.content
        panels = [each.coverage for each in voting if each.profile.covers(file)] if voting else others
        reads = [panel.read.get(file.path) for panel in panels]
        whole = set(reads) == {"reviewed"} if voting else "reviewed" in reads
        return "reviewed" if whole else "partial" if any(reads) else "unreviewed"

    return tuple(
        Coverage(
            path=file.path,
            status=status(file),
            added=file.count("+"),
            removed=file.count("-"),
            old_path=file.old_path,
        )
        for file in files
    )


def outside_paths(job: Job) -> list[Gap]:
    """Return a blocking gap for each file that `paths` hides from every selected profile."""
    files = (file for file in job.change.files if file.content not in ("excluded", "binary"))
    return [
        Gap(
            reason=GapReason.OUTSIDE_PATHS,
            file=file.path,
            detail="No selected profile's `paths` match it.",
            gating=True,
        )
        for file in files
        if job.profiles and not any(profile.covers(file) for profile in job.profiles)
    ]


def unexplained(job: Job, rows: Sequence[Coverage], gaps: Sequence[Gap]) -> list[Gap]:
    """Return a gap for each file that went unread although no panel reported a gap that would explain it."""
    withheld = {file.path: _WITHHELD[file.withheld_for] for file in job.change.files if file.content == "withheld"}
    gating = job.contract is not None or any(profile.gating for profile in job.profiles)
    explained = {gap.file for gap in gaps if gap.reason is not GapReason.SYNTHESIS_FAILED}
    found = []
    for row in rows:
        if row.path in withheld:
            detail = withheld[row.path]
            found.append(Gap(reason=GapReason.CONTENT_WITHHELD, file=row.path, detail=detail, gating=gating))
        elif row.status in ("partial", "unreviewed") and not explained & {row.path, None}:
            detail = "It did not fit into any lens's bundle, and no other panel read it."
            found.append(Gap(reason=GapReason.EVIDENCE_OMITTED, file=row.path, detail=detail, gating=gating))
    return found


@dataclass(frozen=True)
class Panels:
    """All that one attempt produced."""

    voting: Sequence[ProfileOutcome]
    stakeholder: tuple[StakeholderResult, PanelCoverage] | None
    contract: tuple[ContractResult, PanelCoverage] | None
    calls: Sequence[CallRecord]
    notices: Sequence[str]


@dataclass(frozen=True)
class AttemptInfo:
    number: int = 1
    previous: ReviewResult | None = None
    """The result of the attempt before."""
    started_at: datetime = field(default_factory=lambda: datetime.now(UTC))


def build_result(
    job: Job, panels: Panels, code: CodeReader, decisions: Sequence[Decision], attempt: AttemptInfo
) -> ReviewResult:
    now, previous = datetime.now(UTC), attempt.previous.meta if attempt.previous else None
    kept = bind((each for outcome in panels.voting for each in outcome.kept), job.change, code, decisions, now.date())
    kept = with_traces(with_history(without_repeats(kept), job), job, code)
    stakeholder = with_novelty(panels.stakeholder[0], kept) if panels.stakeholder else None
    if stakeholder:
        bound = bind(stakeholder.findings, job.change.revealing(), code, decisions, now.date())
        stakeholder = stakeholder.model_copy(update={"findings": tuple(bound)})
    contract = panels.contract[0] if panels.contract else None

    voting = [outcome.coverage for outcome in panels.voting]
    others = [panel[1] for panel in (panels.stakeholder, panels.contract) if panel]
    rows = coverage(job.change.files, panels.voting, others)
    gaps = [*(gap for panel in (*voting, *others) for gap in panel.gaps), *outside_paths(job)]
    if job.profiles:
        gaps += record_gaps(job.recall, decisions, gating=any(profile.gating for profile in job.profiles))
    gaps = with_awaited([*gaps, *unexplained(job, rows, gaps)], panels.calls)
    if not job.profiles and stakeholder and not any(lens.has_result for lens in stakeholder.lenses):
        gaps = [_gating(gap) if gap.reason is GapReason.LENS_NO_RESULT else gap for gap in gaps]

    failed = (
        any(finding.gating for finding in kept)
        or any(finding.gating for finding in (stakeholder.findings if stakeholder else ()))
        or (contract is not None and contract.passed is False)
    )
    outcome, exit_code = outcome_and_exit_code(failed, gaps, panels.calls, job.tolerance)
    notices = (
        *job.notices,
        *waiting_notices(job),
        *panels.notices,
        *(each for panel in others for each in panel.notices),
    )
    return ReviewResult(
        run_id=job.run_id,
        outcome=outcome,
        exit_code=int(exit_code),
        kept=tuple(sorted(with_offered(kept, job.change, code), key=_prominence)),
        discarded=identify(without_replacements(outcome.discarded for outcome in panels.voting), job.change, code),
        unreviewed=identify(without_replacements(outcome.unreviewed for outcome in panels.voting), job.change, code),
        fixed=without_replacements(outcome.fixed for outcome in panels.voting),
        outdated=without_replacements(outcome.outdated for outcome in panels.voting),
        quality_score=quality_score(kept) if job.profiles and job.change.readable and not gaps else None,
        contract=contract,
        stakeholder=stakeholder,
        meta=Meta(
            version=version(),
            project=job.project,
            started_at=attempt.started_at,
            finished_at=now,
            attempt=attempt.number,
            origin=job.change.origin,
            tracked=bool(job.recall.scope),
            nothing_to_review=job.nothing_to_review,
            tolerance=job.tolerance,
            profiles={each.profile.id: profile_run(job, each.profile, each.results) for each in panels.voting},
            coverage=rows,
            incomplete=tuple(gaps),
            notices=tuple(dict.fromkeys(notices)),
            usage=total_usage(panels.calls, (now - attempt.started_at).total_seconds(), previous),
            calls=tuple(sorted(panels.calls, key=lambda call: (call.name, call.key))),
        ),
    )


def profile_run(job: Job, profile: Profile, results: Sequence[PartResult]) -> ProfileRun:
    dropped = sum(len(result.unplaced) for result in results)
    named = models_by_role(profile, job.config) if profile.files(job.change) else {}
    return ProfileRun(
        policy=profile.policy,
        fail_on=profile.fail_on,
        block_at=profile.block_at,
        lenses=tuple(lens.id for lens in profile.lenses),
        models={role: job.endpoints[name].model for role, name in named.items()},
        parts=sum(not result.second_pass for result in results),
        proposed=dropped + sum(len(result.findings) for result in results),
        dropped=dropped,
        lookups=tuple(lookup for result in results for lookup in result.lookups),
    )


def _gating(gap: Gap) -> Gap:
    """Make a gap gate. When only lenses read the change, even optional ones cannot all fail and leave it passed."""
    return gap.model_copy(update={"gating": True})


def _prominence(finding: Finding) -> tuple[bool, int, int, str, int]:
    severity = SEVERITIES.index(finding.severity or "critical")
    return not finding.gating, severity, LEVELS.index(finding.confidence or "low"), finding.file, finding.line
