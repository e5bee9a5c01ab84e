"""Put a report's sections in reading order: the outcome and the gaps, what to do, the findings, then the rest."""

from lensgate.domain.result import ReviewResult
from lensgate.reports.content.blocks import ReportOutline, View
from lensgate.reports.content.contract import contract_section, dissenters
from lensgate.reports.content.findings import finding_sections
from lensgate.reports.content.gaps import gaps_section
from lensgate.reports.content.headline import headline
from lensgate.reports.content.lenses import lens_finding_sections, lens_runs_section
from lensgate.reports.content.lookups import finder_lookups_section
from lensgate.reports.content.run import coverage_section, notices_section, run_section
from lensgate.reports.content.steps import steps_section

EVERYTHING = View(votes=True, explain=True, limit=None)


def outline(result: ReviewResult, view: View) -> ReportOutline:
    contract, findings = contract_section(result.contract, view), finding_sections(result, view)
    contested = result.contract and (not result.contract.passed or dissenters(result.contract))
    sections = [
        gaps_section(result, view),
        steps_section(result, view),
        *([contract, *findings] if contested else [*findings, contract]),
        finder_lookups_section(result.meta.profiles, view),
        lens_runs_section(result.stakeholder, view),
        *lens_finding_sections(result.stakeholder, view),
        notices_section(result.meta.notices, view),
        coverage_section(result.meta.coverage, view),
        run_section(result, view),
    ]
    return ReportOutline(headline(result), [section for section in sections if section.blocks])
