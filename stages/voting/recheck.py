"""Asking the panel whether a change fixed a carried finding."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from lensgate.adapters.code.reader import CodeReader
from lensgate.domain.calls import estimate_tokens
from lensgate.domain.change import FileChange
from lensgate.domain.code_format import file_heading, format_file
from lensgate.domain.gaps import Gap, GapReason, worth_retrying
from lensgate.domain.job import Job
from lensgate.domain.voting.carrying import before_decisions, is_undecided, paragraphs, spot
from lensgate.domain.voting.findings import Finding
from lensgate.domain.voting.profile import Profile, VotingLens
from lensgate.domain.voting.repeats import with_own_fingerprints
from lensgate.stages.pipeline import RECHECK
from lensgate.stages.prompting import fenced
from lensgate.stages.voting.carry import Carried
from lensgate.stages.voting.tally import PartResult, ProfileOutcome, tally_profile, vote_gap, with_verdict
from lensgate.stages.voting.vote import Ballot, Form, ballots, shown_spans

_MOST_HEADINGS = 100
_QUESTION = """\
# Your question

You hold the `{}` lens, on a panel of {}. Its concern, which tells you where to look for a fix, is below.

{}

Do not answer that again. Answer this: is the defect still there in the code as it stands now?"""


class Earlier(NamedTuple):
    """What became of a profile's earlier findings."""

    standing: Sequence[Finding] = ()
    fixed: Sequence[Carried] = ()
    outdated: Sequence[Finding] = ()


def recheck_ballots(job: Job, profile: Profile, carried: Sequence[Carried], code: CodeReader) -> list[list[Ballot]]:
    """Build, for each finding, one ballot for every lens."""

    def question(lens: VotingLens) -> str:
        return _QUESTION.format(lens.id, len(profile.lenses), lens.question.strip())

    smallest = min(job.endpoints[job.config.voting_model(profile, each.id)].context_tokens for each in profile.lenses)
    budget = min(job.config.limits.surrounding_tokens // 2, smallest // 8)
    edited, forms = _edits_since(job), []
    for each in carried:
        shown = _fitting([file for file in edited if file.path != each.now.file], budget)
        listed = {each.now.file, *(file.path for file in shown)}
        headings = [file_heading(file) for file in job.change.files if file.path not in listed][:_MOST_HEADINGS]
        elsewhere = fenced("elsewhere", "\n\n".join([*map(format_file, shown), "\n".join(headings)]))
        spans = tuple(span for file in shown for span in shown_spans(file))
        forms.append(Form(RECHECK, "voting/recheck.md", blocks=elsewhere, shown=spans, question=question))
    findings = [each.now.model_copy(update={"evidence": each.earlier.evidence}) for each in carried]
    return ballots(job, profile, findings, code, forms)


def tally_with_earlier(
    job: Job, profile: Profile, results: Sequence[PartResult], found: Sequence[Finding], earlier: Earlier
) -> ProfileOutcome:
    """Tally the new findings, and add the earlier ones. One that is found and kept again was not fixed after all."""
    fixed = {(spot(each.now), each.now.fingerprint): each for each in earlier.fixed}
    gone, taken, voted = list(earlier.fixed), {each.id for each in job.recall.findings}, []
    for finding in with_own_fingerprints(found):
        same = (
            fixed.pop((spot(finding), finding.fingerprint), None) if with_verdict(finding, profile).confidence else None
        )
        if same:
            gone.remove(same)
            taken.discard(same.now.id)
        voted.append(finding.model_copy(update={"id": same.now.id}) if same else finding)
    outcome = tally_profile(profile, results, voted, taken)
    gaps = (gap for each in earlier.standing for gap in (_recheck_gap(each), vote_gap(each, profile)) if gap)
    closed = {"history": "fixed", "gating": False}
    return replace(
        outcome,
        kept=[*map(before_decisions, earlier.standing), *outcome.kept],
        coverage=replace(outcome.coverage, gaps=(*outcome.coverage.gaps, *gaps)),
        fixed=[each.earlier.model_copy(update=closed | {"rechecks": each.now.rechecks}) for each in gone],
        outdated=[each.model_copy(update=closed | {"history": "outdated"}) for each in earlier.outdated],
    )


def _recheck_gap(finding: Finding) -> Gap | None:
    """Return a gap if failed votes kept the panel from deciding. The finding stands, so the gap need not block."""
    if not is_undecided(finding.rechecks):
        return None
    failed = [vote for vote in finding.rechecks if vote.keep is None]
    kinds = tuple(sorted({vote.error_kind for vote in failed if vote.error_kind}))
    return Gap(
        reason=GapReason.RECHECK_FAILED,
        profile=finding.profile,
        file=finding.file,
        finding=finding.id,
        detail="; ".join(f"{vote.lens}: {vote.error}" for vote in failed),
        failures=kinds,
        retryable=worth_retrying(kinds),
    )


def _edits_since(job: Job) -> list[FileChange]:
    """Return the files' hunks that the last review did not read as they are now."""
    read, edited = set(job.recall.memory.read if job.recall.memory else ()), []
    for file in job.change.readable:
        singly = (file.model_copy(update={"hunks": (hunk,)}) for hunk in file.hunks)
        if hunks := tuple(each.hunks[0] for each in singly if any(name not in read for name, _ in paragraphs(each))):
            edited.append(file.model_copy(update={"hunks": hunks}))
    return edited


def _fitting(files: Sequence[FileChange], budget: int) -> list[FileChange]:
    chosen = []
    for file in files:
        if (size := estimate_tokens(format_file(file))) <= budget:
            chosen.append(file)
            budget -= size
    return chosen
