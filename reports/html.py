"""The report as one HTML file that needs no network and runs no script."""

import base64
import hashlib
import re
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from lensgate.domain.result import ReviewResult
from lensgate.domain.voting.findings import Finding
from lensgate.reports.content.blocks import SEVERITY_TONES, Section, Tone, View
from lensgate.reports.content.findings import blocking_defects, describe_votes, finding_place, is_cleared, vote_mark
from lensgate.reports.content.gaps import group_gaps
from lensgate.reports.content.headline import count_standing, critical_defects, lens_findings
from lensgate.reports.content.outline import EVERYTHING, outline
from lensgate.reports.content.run import COVERAGE_TONES, describe_cost, worst_first
from lensgate.reports.content.words import describe_origin
from lensgate.reports.safe import defuse, one_line, spreadsheet_cell, visible

_PAGE = Path(__file__).with_name("page")
_BACKTICKED = re.compile(r"`([^`\n]{1,200})`")


class VoteGrid(NamedTuple):
    """One profile's votes: a row for each finding with its fate, and a column for each lens."""

    profile: str
    lenses: list[str]
    rows: list[tuple[str, Finding]]


def render(result: ReviewResult, *, explain: bool) -> str:
    report = outline(result, EVERYTHING if explain else View(limit=None, can_fold=True))
    grids = _vote_grids(result)
    # Tables replace the list of files, and go before the last section, which describes the run.
    *sections, run = (section for section in report.sections if section.key != "coverage")
    sections += [Section("votes", "Votes", [])] if grids else []
    sections += [Section("coverage", "Coverage", [])] if result.meta.coverage else []
    style = (_PAGE / "report.css").read_text(encoding="utf-8")
    template = _environment().get_template("report.html.jinja")
    page = template.render(
        result=result,
        head=report.headline,
        sections=[*sections, run],
        grids=grids,
        figures=_key_figures(result),
        origin=describe_origin(result.meta.origin),
        coverage=[(row, COVERAGE_TONES[row.status]) for row in worst_first(result.meta.coverage)],
        style=Markup(style),
        style_digest=Markup(base64.b64encode(hashlib.sha256(style.encode()).digest()).decode()),
    )
    return defuse(visible(page)) + "\n"


def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(_PAGE), autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters |= {
        "tone": SEVERITY_TONES.get,
        "kind": lambda block: type(block).__name__,
        "prose": _prose,
        "one_line": one_line,
        "cell": spreadsheet_cell,
        "place": finding_place,
        "tally": describe_votes,
        "mark": vote_mark,
    }
    return environment


def _prose(text: str) -> Markup:
    parts = enumerate(_BACKTICKED.split(text))
    return Markup().join(Markup("<code>{}</code>").format(part) if index % 2 else part for index, part in parts)


def _vote_grids(result: ReviewResult) -> list[VoteGrid]:
    rows: dict[str, list[tuple[str, Finding]]] = {}
    for fate, findings in [("kept", result.kept), ("unreviewed", result.unreviewed), ("discarded", result.discarded)]:
        for finding in findings:
            if finding.votes:
                rows.setdefault(finding.profile, []).append(("cleared" if is_cleared(finding) else fate, finding))
    return [
        VoteGrid(profile, list(dict.fromkeys(vote.lens for _, finding in found for vote in finding.votes)), found)
        for profile, found in rows.items()
    ]


def _key_figures(result: ReviewResult) -> list[tuple[str, str, Tone]]:
    if result.meta.nothing_to_review:
        return []
    blocking = len(blocking_defects(result)) + sum(finding.gating for finding in lens_findings(result))
    critical = len(critical_defects(result))
    gaps = len(group_gaps(result))
    statuses = [row.status for row in result.meta.coverage if row.status not in ("excluded", "binary")]
    read = statuses.count("reviewed")
    figures: list[tuple[str, str, Tone]] = [("Critical findings", f"{critical:,}", "bad")] if critical else []
    return [
        *figures,
        ("Blocking findings", f"{blocking:,}", "bad" if blocking else "quiet"),
        ("Not blocking", f"{count_standing(result) - blocking:,}", "quiet"),
        ("Gaps", f"{gaps:,}", "warn" if gaps else "quiet"),
        ("Files reviewed", f"{read:,} of {len(statuses):,}", "warn" if read < len(statuses) else "quiet"),
        ("Estimated cost", describe_cost(result.meta.usage), "quiet"),
    ]
