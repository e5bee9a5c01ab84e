"""The voting panel's findings, their votes, and the decisions made on them."""

import re
import shlex
from collections.abc import Collection, Sequence

from lensgate.domain.base import digest
from lensgate.domain.change import line_digest
from lensgate.domain.decisions import AppliedDecision
from lensgate.domain.defects import Defect, defects, is_late, is_minor
from lensgate.domain.result import ReviewResult
from lensgate.domain.stakeholder.findings import LensFinding
from lensgate.domain.voting.findings import Finding, Vote
from lensgate.reports.content.blocks import (
    Block,
    Card,
    Code,
    CodeRow,
    Diff,
    Item,
    Items,
    Note,
    Section,
    Tone,
    View,
    facts,
    listed,
)
from lensgate.reports.content.lookups import describe_lookup
from lensgate.reports.content.words import clip, count, place, sentence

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
_HISTORIES: dict[str | None, str] = {"new": "new", "open": "still open"}
_LAPSED = {
    "code_changed": "Lapsed because the code changed. ",
    "expired": "Lapsed because it expired. ",
    "more_severe": "Lapsed because the finding has become more severe. ",
}


def finding_sections(result: ReviewResult, view: View) -> list[Section]:
    standing = standing_defects(result)
    minor = [defect for defect in standing if is_minor(defect)]
    blocks = _cards([defect for defect in standing if not is_minor(defect)], view)
    if blocks:
        rated = "Severity is the voters' median. " if any(each.severity for each in result.kept) else ""
        blocks.append(Note(f"{rated}A confidence level is a count of votes, not a probability.", "quiet"))
    listed_minor = [defect for defect in minor if view.explain or not is_late(defect)]
    folded = _cards(listed_minor, view) if view.can_fold else _cards_or_list(listed_minor, "", view)
    if late := len(minor) - len(listed_minor):
        more = count(late, "minor finding is", "minor findings are")
        folded.append(Note(f"{more} on code that an earlier review had read, and listed only by `--explain`.", "quiet"))
    unreviewed, discarded = defects(result.unreviewed), defects(result.discarded if view.explain else ())
    return [
        Section("findings", "Findings", blocks),
        Section("minor", count(len(minor), "minor finding"), folded),
        Section("fixed", "Fixed since the last review", _cards_or_list(defects(result.fixed), "fixed", view)),
        Section("outdated", "No longer part of the change", _cards_or_list(defects(result.outdated), "outdated", view)),
        Section("unreviewed", "Unreviewed findings", _cards_or_list(unreviewed, "unreviewed", view)),
        Section("cleared", "Cleared by a decision", _cards_or_list(cleared_defects(result), "cleared", view)),
        Section("discarded", "Discarded", _cards_or_list(discarded, "discarded", view)),
    ]


def standing_defects(result: ReviewResult) -> list[Defect]:
    return defects(finding for finding in result.kept if not is_cleared(finding))


def cleared_defects(result: ReviewResult) -> list[Defect]:
    return defects(filter(is_cleared, result.kept))


def blocking_defects(result: ReviewResult) -> list[Defect]:
    return defects(finding for finding in result.kept if finding.gating)


def defect_card(defect: Defect, view: View, label: str = "") -> Card:
    """Return the first finding's card, with the others inside it. They do not repeat the code that it shows."""
    card, *others = (finding_card(finding, view, label) for finding in defect)
    shown = {"", other_place(defect[0])}
    fixes = [block.rows for block in card.blocks if isinstance(block, Diff)]

    def repeats(block: Block) -> bool:
        return (isinstance(block, Code) and block.place in shown) or (isinstance(block, Diff) and block.rows in fixes)

    inner = [
        other._replace(
            place="",
            tags=["same line", *other.tags],
            blocks=[block for block in other.blocks if not repeats(block)],
        )
        for other in others
    ]
    return card._replace(blocks=[*card.blocks, *inner])


def finding_card(finding: Finding, view: View, label: str = "") -> Card:
    label = label or ("blocking" if finding.gating else "cleared" if is_cleared(finding) else "advisory")
    quiet = label in ("cleared", "discarded", "fixed", "outdated") or finding.severity == "minor"
    tone: Tone = "bad" if finding.gating else "quiet" if quiet else "warn"
    tags = [*filter(None, [_HISTORIES.get(finding.history)]), finding.profile, finding.category]
    if finding.side == "removed":
        tags.append("removed line")
    if finding.source != "finder":
        tags.append(f"from {finding.source}")
    rows = facts(
        ("Fix", finding.recommendation),
        ("Caution", "" if finding.quote_matched else "The code that the finder quoted is not in the change."),
        ("Decision", describe_decision(finding.decision)),
        ("Votes", describe_votes(finding) if view.votes else _tally_with_names(finding)),
        ("Recheck", describe_rechecks(finding)),
        ("Id", finding.id),
    )
    blocks = [*finding_code(finding, view), *_other_place(finding, view), rows, *_suggested_fix(finding, view)]
    if view.votes and finding.votes:
        blocks.append(Items([_vote(vote, view) for vote in finding.votes]))
    if view.votes and finding.rechecks:
        blocks.append(Items([_recheck(vote, view) for vote in finding.rechecks]))
    return Card(label, tone, finding.summary, finding_place(finding), tags, blocks, finding.severity)


def finding_place(finding: Finding) -> str:
    return place(finding.file, None if finding.side == "file" else finding.line)


def other_place(finding: Finding) -> str:
    return place(finding.also_at.path, finding.also_at_line) if finding.also_at else ""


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


def describe_rechecks(finding: Finding) -> str:
    gone, failed = (sum(vote.keep is answer for vote in finding.rechecks) for answer in (False, None))
    said = f"{gone} of {len(finding.rechecks)} say it is fixed" + (f", {failed} failed" if failed else "")
    return said if finding.rechecks else ""


def describe_history(result: ReviewResult) -> str:
    """Count the entries that are new, still open and fixed. A first review has no such line."""
    shown = [defect for defect in standing_defects(result) if not is_late(defect)]
    if not (result.fixed or any(each.history for each in result.kept)):
        return ""
    still = sum(any(each.history == "open" for each in defect) for defect in shown)
    new, fixed = len(shown) - still, len(defects(result.fixed))
    return f"Since the last review: {new:,} new, {still:,} still open, {fixed:,} fixed."


def vote_mark(vote: Vote) -> tuple[str, Tone]:
    if vote.keep:
        return f"keep, {vote.severity}" if vote.severity else "keep", "bad"
    return ("failed", "warn") if vote.keep is None else ("reject", "good")


def _tally_with_names(finding: Finding) -> str:
    apart = [f"{vote.lens}: {vote_mark(vote)[0]}" for vote in finding.votes if not vote.keep]
    return describe_votes(finding) + (f" ({', '.join(apart)})" if apart else "")


def _vote(vote: Vote, view: View) -> Item:
    label, tone = vote_mark(vote)
    details = [vote.error or vote.reasoning]
    seen = []
    if view.explain:
        details += map(describe_lookup, vote.lookups)
        details.append("Surrounding code that it was given:" if vote.context else "It was given no surrounding code.")
        seen = [f"{place(e.path, e.start, e.end)} ({f'{e.role} {e.name}'.strip()})" for e in vote.context]
    return Item(f"{vote.lens} ({vote.model})", label, tone, details=list(filter(None, details)), names=seen)


def _recheck(vote: Vote, view: View) -> Item:
    item = _vote(vote, view)
    return item if vote.keep is None else item._replace(label="still there" if vote.keep else "fixed")


def _cards(found: Sequence[Defect], view: View) -> list[Block]:
    top, rest = view.truncate(found)
    blocks: list[Block] = [defect_card(defect, view) for defect in top]
    if rest:
        blocks += [Note(f"{rest:,} more, in brief:"), *listed([defect_item(each) for each in found[-rest:]], view)]
    return blocks


def _cards_or_list(found: Sequence[Defect], label: str, view: View) -> list[Block]:
    if view.explain:
        return [defect_card(defect, view, label) for defect in found]
    return listed([defect_item(defect) for defect in found], view)


def defect_item(defect: Defect) -> Item:
    """Return the defect in brief: each finding's claim, id and decision, with no code."""
    first, details = defect[0], []
    for each in defect:
        also_at = f"also at `{other_place(each)}`" if each.also_at else ""
        votes = describe_rechecks(each) if each.history == "fixed" else describe_votes(each)
        about = " · ".join(
            filter(None, [each.id, _HISTORIES.get(each.history), each.profile, each.category, votes, also_at])
        )
        claim = f"Same line, {each.severity}: {each.summary}" if each.severity else f"Same line: {each.summary}"
        details += ["" if each is first else claim, about, describe_decision(each.decision)]
    details += [f"{each.id} has a suggested fix." for each in defect if each.replacement]
    label = "blocking" if first.gating else ""
    return Item(first.summary, label, "bad", finding_place(first), list(filter(None, details)), severity=first.severity)


def finding_code(finding: Finding, view: View) -> list[Block]:
    """Return the cited code. Removed lines share a number, so the sign and the fingerprint pick the cited one."""
    rows = _parse_listing(finding.evidence)
    side = [row for row in rows if (row.sign == "-") == (finding.side == "removed")]
    here = [row for row in side if row.number and max(int(row.number), 1) == finding.line]
    exact = [row for row in here if _is_fingerprinted(row, finding)]
    return _code(rows, set(exact or here), view)


def _other_place(finding: Finding, view: View) -> list[Block]:
    if not (excerpt := finding.also_at):
        return []
    lines = enumerate(excerpt.text.split("\n"), excerpt.start)
    rows = [CodeRow(str(number), " ", text.removesuffix("\r")) for number, text in lines]
    return _code(rows, {row for row in rows if row.number == str(finding.also_at_line)}, view, other_place(finding))


def _suggested_fix(finding: Finding, view: View) -> list[Block]:
    if not finding.replacement:
        return []
    numbered = ((row.old_number if row.sign == "-" else row.number, row) for row in finding.replacement.rows())
    rows = [CodeRow(str(number), row.sign, row.text) for number, row in numbered]
    return [Diff(rows, "" if view.on_request else f"lensgate fix {shlex.quote(finding.id)}")]


def lens_code(finding: LensFinding, view: View) -> list[Block]:
    rows = _parse_listing(finding.excerpt)
    first = finding.evidence.line or 0
    last = finding.evidence.end_line or first
    return _code(rows, {row for row in rows if row.number and first <= int(row.number) <= last}, view)


def _is_fingerprinted(row: CodeRow, finding: Finding) -> bool:
    parts = (finding.profile, finding.file, finding.category, line_digest(row.text))
    return digest(*parts).startswith(finding.fingerprint)


def _code(rows: list[CodeRow], cited: Collection[CodeRow], view: View, where: str = "") -> list[Block]:
    if not rows:
        return []
    rows = [row._replace(cited=row in cited) for row in rows]
    if view.explain:
        return [Code(rows, where)]
    marked = [index for index, row in enumerate(rows) if row.cited] or [0]
    start, wanted = max(marked[0] - _CONTEXT_ROWS, 0), min(marked[-1] + _CONTEXT_ROWS + 1, len(rows))
    end = min(wanted, start + _MOST_ROWS)
    shown = [row._replace(text=clip(row.text, _LONGEST_LINE)) for row in rows[start:end]]
    return [Code(shown + ([CodeRow("", " ", f"… {wanted - end:,} more")] if wanted > end else []), where)]


def _parse_listing(listing: str) -> list[CodeRow]:
    lines = [line.removesuffix("\r") for line in listing.rstrip("\n").split("\n")] if listing.strip() else []
    parsed = ((line, _ROW.fullmatch(line)) for line in lines)
    return [CodeRow(row[1], row[2] or " ", row[3] or "") if row else CodeRow("", " ", line) for line, row in parsed]
