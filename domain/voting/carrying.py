"""The rules for carrying findings from one review to the next. Only the panel or a person retires one."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from lensgate.domain.base import digest
from lensgate.domain.change import FileChange, Line
from lensgate.domain.decision_rules import DecisionScope, claim_of, is_graver
from lensgate.domain.decisions import Decision
from lensgate.domain.gaps import Gap, GapReason
from lensgate.domain.job import Job
from lensgate.domain.result import ReviewResult
from lensgate.domain.voting.findings import Finding, Vote
from lensgate.domain.voting.memory import LOSS_ID, Loss, Memory, Recall
from lensgate.domain.voting.profile import Profile

_LOSSES: dict[Loss, str] = {
    "edited": "Someone other than lensgate edited its comments, so their record of earlier findings was not used.",
    "full": "Some blocking findings did not fit the summary's record, and have no intact comment either.",
    "missing": "The summary comment was deleted or overwritten, so only findings with their own comment were carried.",
}


def is_fixed(rechecks: Sequence[Vote]) -> bool:
    """Whether most of the panel says that the defect is gone. A failed vote counts for leaving it standing."""
    return 2 * sum(vote.keep is False for vote in rechecks) > len(rechecks)


def is_undecided(rechecks: Sequence[Vote]) -> bool:
    """Whether the finding stands, and answers in place of the failed votes could have retired it."""
    return not is_fixed(rechecks) and 2 * sum(not vote.keep for vote in rechecks) > len(rechecks)


def spot(finding: Finding) -> tuple[object, ...]:
    """Return the profile, line and category, which a proposal shares with a finding that it plainly repeats."""
    removed = finding.old_line if finding.side == "removed" else None
    return finding.profile, finding.file, finding.line, removed, finding.category


def told_apart(finding: Finding) -> Finding:
    """Give the finding its own fingerprint, so that it shares no decision or comment with another on its line."""
    fingerprint = digest(finding.fingerprint, finding.summary, length=32)
    return finding.model_copy(update={"fingerprint": fingerprint, "id": fingerprint[:8] + finding.id[8:]})


def needing_votes(proposed: Sequence[Finding], standing: Sequence[Finding], profile: Profile) -> list[Finding]:
    """Leave out each proposal that repeats a standing finding verbatim, unless a new vote could make that block."""
    settled = (each for each in standing if each.gating or not (profile.gating and each.rechecks))
    known = {(spot(each), claim_of(each)) for each in settled}
    return [each for each in proposed if (spot(each), claim_of(each)) not in known]


def without_repeats(kept: Sequence[Finding]) -> list[Finding]:
    """Fold each new finding into the carried one that it repeats. This never clears a finding that blocks.

    A graver repeat raises the carried finding to its votes or, if a decision clears that one, stays beside it.
    """
    carried = defaultdict(list)
    for each in (each for each in kept if each.history == "open"):
        carried[each.profile, DecisionScope.read(each.code_digest).region, claim_of(each)].append(each)
    raised: dict[tuple[str, str], Finding] = {}
    rest = []
    for finding in (each for each in kept if each.history != "open"):
        region = DecisionScope.read(finding.code_digest).region
        same = [each for claim in finding.repeats for each in carried[finding.profile, region, claim]]
        if any(each.gating >= finding.gating and not is_graver(finding, each) for each in same):
            continue
        if len(finding.repeats) == len(same) == 1 and not (same[0].decision and same[0].decision.clears):
            before = raised.get(_key(same[0]), same[0])
            raised[_key(before)] = before if before.gating > finding.gating else with_votes_of(before, finding)
        else:
            rest.append(finding)
    return [*(raised.get(_key(each), each) for each in kept if each.history == "open"), *rest]


def with_votes_of(carried: Finding, repeat: Finding) -> Finding:
    """Return the carried finding with another's votes, and the verdict that they give."""
    code = DecisionScope.read(carried.code_digest)
    scope = DecisionScope.of(repeat, code.code, code.region)
    verdict = {name: getattr(repeat, name) for name in ("votes", "confidence", "severity", "gating")}
    return carried.model_copy(update=verdict | {"code_digest": str(scope)})


def before_decisions(finding: Finding) -> Finding:
    return finding.model_copy(update={"decision": None, "gating": blocks_undecided(finding)})


def paragraphs(file: FileChange) -> Iterator[tuple[str, list[Line]]]:
    """Yield each run of a diff's lines between blank ones, with a digest that stays the same when it moves."""
    for hunk in file.hunks:
        for filled, run in groupby(hunk.lines(), key=lambda line: bool(line.text.strip())):
            if filled:
                lines = list(run)
                yield digest("\n".join(line.sign + line.text for line in lines), length=8), lines


def with_history(kept: Sequence[Finding], job: Job) -> list[Finding]:
    """Mark the findings that were not carried as new, and as late if they are minor and on code read before."""
    if not (memory := job.recall.memory):
        return list(kept)
    read, paths = set(memory.read), {each.file for each in kept if each.severity == "minor" and not each.history}
    files = (file for file in job.change.readable if file.path in paths)
    runs = ((file.path, lines) for file in files for name, lines in paragraphs(file) if name in read)
    old = {(path, line.number, line.sign == "-") for path, lines in runs for line in lines}

    def is_late(finding: Finding) -> bool:
        minor = finding.severity == "minor" and not blocks_undecided(finding)
        place = finding.file, finding.line, finding.side == "removed"
        return minor and finding.profile in memory.profiles and place in old

    return [
        each.model_copy(update={"late": each.late and each.severity == "minor" and not each.gating})
        if each.history
        else each.model_copy(update={"history": "new", "late": is_late(each)})
        for each in kept
    ]


def joined(first: Memory | None, second: Memory | None) -> Memory | None:
    """Return all the findings of both. Of two versions of one, the first counts, unless only the second blocks.

    Two reviews at once can give one id to different claims on a line. The second then gets its own.
    """
    if first is None or second is None:
        return first or second
    findings = {_key(each): each for each in first.findings}
    for other in second.findings:
        each = other if claim_of(findings.get(_key(other), other)) == claim_of(other) else told_apart(other)
        if _key(each) not in findings or blocks_undecided(each) > blocks_undecided(findings[_key(each)]):
            findings[_key(each)] = each
    loss = next((each for each in _LOSSES if each in (first.loss, second.loss)), None)
    return first.model_copy(update={"findings": tuple(findings.values()), "loss": loss})


def next_memory(job: Job, result: ReviewResult, current: Memory | None) -> Memory:
    """Return the record to store in place of `current`. What another run has added since this one began stays."""
    before = job.recall.memory or Memory()
    handled = {_key(each) for each in (*result.kept, *result.fixed, *result.outdated)}
    whole = {row.path for row in result.meta.coverage if row.status == "reviewed"}
    read = (name for file in job.change.readable if file.path in whole for name, _ in paragraphs(file))
    is_lost = not job.profiles or any(gap.reason is GapReason.RECORD_LOST for gap in result.meta.incomplete)
    own = Memory(
        findings=(*map(as_carried, result.kept), *(each for each in before.findings if _key(each) not in handled)),
        read=tuple(dict.fromkeys(read)) if job.profiles else before.read,
        profiles=tuple(result.meta.profiles) or before.profiles,
        loss=before.loss if is_lost else None,
    )
    if current is None:
        return own
    known = {job.run_id, *job.recall.runs}
    # A finding with no run is from a comment on a line, and this run's own comments are among those.
    posted = handled | {_key(told_apart(each)) for each in result.kept}
    theirs = tuple(
        each for each in current.findings if (_run_of(each) not in known if _run_of(each) else _key(each) not in posted)
    )
    # Comments on lines are closed before the summary is updated, so that for a moment it seems to have lost them.
    is_new_loss = current.loss != before.loss and (current.loss != "full" or job.recall.unread)
    return joined(own, Memory(findings=theirs, loss=current.loss if is_new_loss else None)) or own


def is_stricter(current: Memory, job: Job) -> bool:
    """Whether a record has a loss, or another run's blocker, that the job does not know of."""
    known = {"", job.run_id, *job.recall.runs}
    is_new_loss = current.loss not in (None, job.recall.memory and job.recall.memory.loss)
    return is_new_loss or any(blocks_undecided(each) and _run_of(each) not in known for each in current.findings)


def as_carried(finding: Finding) -> Finding:
    """Drop what each review works out anew."""
    return finding.model_copy(update={"decision": None, "history": None, "rechecks": ()})


def record_gaps(recall: Recall, decisions: Iterable[Decision], *, gating: bool) -> list[Gap]:
    """Return a gap if earlier findings may have been lost. A loss lasts until a person accepts it."""
    gaps = []
    if recall.unread:
        gaps.append(Gap(reason=GapReason.RECORD_UNREAD, detail=recall.unread, gating=gating, retryable=True))
    loss = recall.memory.loss if recall.memory else None
    if loss:
        gap = Gap(reason=GapReason.RECORD_LOST, detail=_LOSSES[loss], gating=gating)
        accepted = {each.code_digest for each in decisions if each.finding == LOSS_ID and each.source == "forge"}
        gaps += [] if loss_digest(gap) in accepted else [gap]
    return gaps


def loss_digest(gap: Gap) -> str:
    """Return what an accept of this loss is bound to, so that it covers no other kind."""
    return digest(gap.detail, length=16)


def waiting_notices(job: Job) -> list[str]:
    """Say which profiles have open findings that this review does not weigh."""
    absent = sorted({each.profile for each in job.recall.findings} - {profile.id for profile in job.profiles})
    return [f"Earlier findings of {name} stay open for the next review that runs that profile." for name in absent]


def _key(finding: Finding) -> tuple[str, str]:
    return finding.fingerprint, finding.id


def _run_of(finding: Finding) -> str:
    return finding.trace.run if finding.trace else ""


def blocks_undecided(finding: Finding) -> bool:
    """Whether it blocks before any decision is applied."""
    return DecisionScope.read(finding.code_digest).gating
