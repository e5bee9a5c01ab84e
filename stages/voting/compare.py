"""Showing voters the earlier claims about a finding's code, and asking whether it repeats one."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from lensgate.adapters.code.reader import CodeReader
from lensgate.domain.job import Job
from lensgate.domain.voting.findings import Finding
from lensgate.domain.voting.repeats import EarlierClaim, decided_claims, open_claims
from lensgate.stages.code_binding import bind
from lensgate.stages.prompting import fence, template
from lensgate.stages.voting.vote import Form, VoteReply

_LONGEST_TEXT = 1000


class RepeatReply(VoteReply):
    repeats: bool | None = None


class WhichRepeatReply(RepeatReply):
    claim: int | None = None


class Claims(NamedTuple):
    """The earlier claims about a finding's code: those that a decision clears, and those that are still open."""

    decided: Sequence[EarlierClaim] = ()
    open: Sequence[EarlierClaim] = ()


def earlier_claims(
    job: Job, findings: Sequence[Finding], standing: Sequence[Finding], code: CodeReader
) -> list[Claims]:
    decisions, today = job.recall.decisions, job.created_at.date()
    if not (decisions or standing):
        return [Claims() for _ in findings]
    in_file = defaultdict(list)
    for each in standing:
        in_file[each.file].append(each)
    return [
        Claims(decided_claims(each, decisions, in_file[each.file], today), open_claims(each, in_file[each.file]))
        for each in bind(findings, job.change, code, (), today)
    ]


def comparing(claims: Sequence[EarlierClaim]) -> Form:
    """Return the form of a vote that also answers `repeats`. With no claims it is the ordinary one."""
    if not claims:
        return Form()
    blocks = (*(_block(number, each) for number, each in enumerate(claims, 1)), template("voting/repeats.md"))
    return Form(reply=WhichRepeatReply if len(claims) > 1 else RepeatReply, blocks=blocks)


def _block(number: int, claim: EarlierClaim) -> str:
    rows = [f"claim {number}: {claim.text[:_LONGEST_TEXT]}"]
    if decision := claim.decision:
        rows += [f"decision: {decision.decision}", f"reason: {decision.reason[:_LONGEST_TEXT] or 'None was given.'}"]
    return fence("earlier", "\n".join(rows))
