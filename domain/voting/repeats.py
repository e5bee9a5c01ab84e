"""Earlier claims that voters compare a finding with, so that a decision covers a claim and not its wording."""

from collections.abc import Iterable, Sequence
from datetime import date
from typing import NamedTuple

from lensgate.domain.decision_rules import DecisionScope, claim_of, decisions_by_claim, key_and_code
from lensgate.domain.decisions import Decision
from lensgate.domain.voting.carrying import spot, told_apart
from lensgate.domain.voting.findings import Finding, Vote

_MOST_SHOWN = 8


class EarlierClaim(NamedTuple):
    key: str
    """See `claim_of`."""
    text: str
    same_line: bool
    """It has the finding's line and category."""
    decision: Decision | None = None

    @property
    def covers_its_line(self) -> bool:
        """Whether its decision is from 0.1.0, and so was made on a line and a category, in any words."""
        return self.decision is not None and not DecisionScope.read(self.decision.code_digest).region


def decided_claims(
    finding: Finding, decisions: Iterable[Decision], standing: Sequence[Finding], today: date
) -> list[EarlierClaim]:
    """Return the claims in the finding's region that a decision clears. A verbatim repeat needs no comparing."""
    region = DecisionScope.read(finding.code_digest).region
    on_line = {claim_of(each) for each in standing if spot(each) == spot(finding)}
    claims = [
        EarlierClaim(key, each.claim, key in on_line or key_and_code(each) == key_and_code(finding), each)
        for (key, where), each in decisions_by_claim(decisions, standing).items()
        if where == region and each.decision != "fix_now" and (each.until or today) >= today
    ]
    return [] if any(each.same_line and each.key == claim_of(finding) for each in claims) else _likeliest(claims)


def open_claims(finding: Finding, standing: Sequence[Finding]) -> list[EarlierClaim]:
    """Return the carried findings in the finding's region that no decision clears."""
    region = DecisionScope.read(finding.code_digest).region
    here = (each for each in standing if DecisionScope.read(each.code_digest).region == region)
    nearest = sorted(here, key=lambda each: abs(each.line - finding.line))
    uncleared = (each for each in nearest if not (each.decision and each.decision.clears))
    return _likeliest([EarlierClaim(claim_of(each), each.summary, spot(each) == spot(finding)) for each in uncleared])


def with_repeats(finding: Finding, claims: Sequence[EarlierClaim], votes: Sequence[Vote]) -> Finding:
    """Record which claims the finding repeats, if every voter says that it does.

    A voter that names none of several stands for all. On a claim's own line and category, the same words need no
    answer, and a decision from 0.1.0 holds until a voter says otherwise. Any other finding there gets its own
    fingerprint.
    """
    on_line = [each.key for each in claims if each.same_line]
    if claim_of(finding) in on_line:
        keys = [claim_of(finding)]
    elif claims and all(vote.repeats for vote in votes):
        named = {vote.claim for vote in votes}
        valid = named <= set(range(1, len(claims) + 1))
        keys = [each.key for number, each in enumerate(claims, 1) if number in named or not valid]
    else:
        denied = any(vote.repeats is False for vote in votes)
        keys = [] if denied else [each.key for each in claims if each.covers_its_line and each.same_line]
    if on_line and set(on_line).isdisjoint(keys):
        finding = told_apart(finding)
    return finding.model_copy(update={"repeats": tuple(keys)})


def apart_from(finding: Finding, standing: Sequence[Finding]) -> Finding:
    """Return the finding with a fingerprint that no carried finding on its line has."""
    taken = {each.fingerprint for each in standing if spot(each) == spot(finding)}
    while finding.fingerprint in taken:
        finding = told_apart(finding)
    return finding


def with_own_fingerprints(findings: Sequence[Finding]) -> list[Finding]:
    """Tell apart the claims that share a line and a category, so that a decision on one does not clear another.

    The first that was proposed keeps the fingerprint, whatever its verdict: a retry can change verdicts.
    """
    found, first = list(findings), dict[object, str]()
    for at, finding in sorted(enumerate(findings), key=lambda pair: bool(pair[1].repeats)):
        rule = finding.source if finding.category == "other" else ""  # A decision is bound to this as well.
        if first.setdefault((spot(finding), finding.fingerprint, rule), finding.summary) != finding.summary:
            found[at] = told_apart(finding)
    return found


def _likeliest(claims: Iterable[EarlierClaim]) -> list[EarlierClaim]:
    return sorted(claims, key=lambda each: not each.same_line)[:_MOST_SHOWN]
