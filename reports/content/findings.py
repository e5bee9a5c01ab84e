"""The voting panel's findings, their votes, and the decisions made on them."""

import re
from collections.abc import Collection, Sequence

from lensgate.domain.base import digest
from lensgate.domain.change import line_digest
from lensgate.domain.decisions import AppliedDecision
from lensgate.domain.result import ReviewResult
from lensgate.domain.stakeholder.findings import LensFinding
from lensgate.domain.voting.findings import Finding, Vote
from lensgate.reports.content.blocks import (
    Block,
    Card,
    Code,
    CodeRow,
    Item,
    Items,
    Note,
    Section,
    Tone,
    View,
    facts,
    listed,
)
from lensgate.reports.content.words import clip, place, sentence

_ROW = re.compile(r" *(\d{1,9})(?: ([-+ ]) ?(.*)| ?)", re.DOTALL)
_CONTEXT_ROWS = 3
_MOST_ROWS = 16
_LONGEST_LINE = 400
_DECIDED = {
    "fix_now": "Marked to fix now",
    "track": "Tracked",
    "defer": "Deferred",
    "accept_risk": "Risk accepted",
    "dismiss": "Dismissed",
}
_LAPSED = {
    "code_changed": "Lapsed because the code changed. ",
    "expired": "Lapsed because it expired. ",
    "more_severe": "Lapsed because the finding has become more severe. ",
}


def finding_sections(result: ReviewResult, view: View) -> list[Section]:
    standing = [finding for finding in result.kept if not is_cleared(finding)]
    top, rest = view.truncate(standing)
    blocks: list[Block] = [finding_card(finding, view) for finding in top]
    if rest:
        blocks += [Note(f"{rest:,} more, in brief:"), *listed([_brief(each) for each in standing[-rest:]], view)]
    if standing:
        blocks.append(Note("A confidence level is a count of votes, not a probability.", "quiet"))
    cleared = [finding for finding in result.kept if is_cleared(finding)]
    return [
        Section("findings", "Findings", blocks),
        Section("unreviewed", "Unreviewed findings", _cards_or_list(result.unreviewed, "unreviewed", view)),
        Section("cleared", "Cleared by a decision", _cards_or_list(cleared, "cleared", view)),
        Section("discarded", "Discarded", _cards_or_list(result.discarded, "discarded", view) if view.explain else []),
    ]


def finding_card(finding: Finding, view: View, label: str = "") -> Card:
    label = label or ("blocking" if finding.gating else "cleared" if is_cleared(finding) else "advisory")
    tone: Tone = "bad" if finding.gating else "quiet" if label in ("cleared", "discarded") else "warn"
    tags = [finding.profile, finding.category]
    if finding.side == "removed":
        tags.append("removed line")
    if finding.source != "finder":
        tags.append(f"from {finding.source}")
    rows = facts(
        ("Fix", finding.recommendation),
        ("Caution", "" if finding.quote_matched else "The code that the finder quoted is not in the change."),
        ("Decision", describe_decision(finding.decision)),
        ("Votes", describe_votes(finding) if view.votes else _tally_with_names(finding)),
        ("Id", finding.id),
    )
    blocks = [*finding_code(finding, view), rows]
    if view.votes and finding.votes:
        blocks.append(Items([_vote(vote, view) for vote in finding.votes]))
    return Card(label, tone, finding.summary, finding_place(finding), tags, blocks)


def finding_place(finding: Finding) -> str:
    return place(finding.file, None if finding.side == "file" else finding.line)


def is_cleared(finding: Finding | LensFinding) -> bool:
    return finding.decision is not None and finding.decision.clears


def describe_decision(decision: AppliedDecision | None) -> str:
    if decision is None:
        return ""
    who = f" by {decision.decided_by}" if decision.decided_by else ""
    until = f", until {decision.until}" if decision.until else ""
    why = f": {decision.reason}" if decision.reason else ""
    made = f"{_DECIDED[decision.decision]}{who} on {decision.decided_at:%Y-%m-%d}{until}{why}"
    return _LAPSED.get(decision.standing, "") + sentence(made)


def describe_votes(finding: Finding) -> str:
    if not finding.votes:
        return "none taken"
    keeps = sum(vote.keep is True for vote in finding.votes)
    failed = sum(vote.keep is None for vote in finding.votes)
    said = f"{keeps} of {len(finding.votes)} to keep" + (f", {failed} failed" if failed else "")
    return f"{finding.confidence} confidence, {said}" if finding.confidence else said


def vote_mark(vote: Vote) -> tuple[str, Tone]:
    return ("failed", "warn") if vote.keep is None else ("keep", "bad") if vote.keep else ("reject", "good")


def _tally_with_names(finding: Finding) -> str:
    apart = [f"{vote.lens}: {vote_mark(vote)[0]}" for vote in finding.votes if not vote.keep]
    return describe_votes(finding) + (f" ({', '.join(apart)})" if apart else "")


def _vote(vote: Vote, view: View) -> Item:
    label, tone = vote_mark(vote)
    details = [vote.error or vote.reasoning]
    seen = []
    if view.explain:
        details.append("Surrounding code that it saw:" if vote.context else "It saw no surrounding code.")
        seen = [f"{place(e.path, e.start, e.end)} ({f'{e.role} {e.name}'.strip()})" for e in vote.context]
    return Item(f"{vote.lens} ({vote.model})", label, tone, details=list(filter(None, details)), names=seen)


def _cards_or_list(findings: Sequence[Finding], label: str, view: View) -> list[Block]:
    if view.explain:
        return [finding_card(finding, view, label) for finding in findings]
    return listed([_brief(finding) for finding in findings], view)


def _brief(finding: Finding) -> Item:
    about = f"{finding.id} · {finding.profile} · {finding.category} · {describe_votes(finding)}"
    details = list(filter(None, [about, describe_decision(finding.decision)]))
    return Item(finding.summary, "blocking" if finding.gating else "", "bad", finding_place(finding), details)


def finding_code(finding: Finding, view: View) -> list[Block]:
    """Return the cited code. Removed lines share a number, so the sign and the fingerprint pick the cited one."""
    rows = _parse_listing(finding.evidence)
    side = [row for row in rows if (row.sign == "-") == (finding.side == "removed")]
    here = [row for row in side if row.number and max(int(row.number), 1) == finding.line]
    exact = [row for row in here if _is_fingerprinted(row, finding)]
    return _code(rows, set(exact or here), view)


def lens_code(finding: LensFinding, view: View) -> list[Block]:
    rows = _parse_listing(finding.excerpt)
    first = finding.evidence.line or 0
    last = finding.evidence.end_line or first
    return _code(rows, {row for row in rows if row.number and first <= int(row.number) <= last}, view)


def _is_fingerprinted(row: CodeRow, finding: Finding) -> bool:
    parts = (finding.profile, finding.file, finding.category, line_digest(row.text))
    return digest(*parts).startswith(finding.fingerprint)


def _code(rows: list[CodeRow], cited: Collection[CodeRow], view: View) -> list[Block]:
    if not rows:
        return []
    rows = [row._replace(cited=row in cited) for row in rows]
    if view.explain:
        return [Code(rows)]
    marked = [index for index, row in enumerate(rows) if row.cited] or [0]
    start, wanted = max(marked[0] - _CONTEXT_ROWS, 0), min(marked[-1] + _CONTEXT_ROWS + 1, len(rows))
    end = min(wanted, start + _MOST_ROWS)
    shown = [row._replace(text=clip(row.text, _LONGEST_LINE)) for row in rows[start:end]]
    return [Code(shown + ([CodeRow("", " ", f"… {wanted - end:,} more")] if wanted > end else []))]


def _parse_listing(listing: str) -> list[CodeRow]:
    lines = [line.removesuffix("\r") for line in listing.rstrip("\n").split("\n")] if listing.strip() else []
    parsed = ((line, _ROW.fullmatch(line)) for line in lines)
    return [CodeRow(row[1], row[2] or " ", row[3] or "") if row else CodeRow("", " ", line) for line, row in parsed]
