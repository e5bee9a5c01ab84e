"""The summary that every review attaches to its run.

The server may see it, so it is made of names, counts and fixed words: no file, finding or text from a model.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import get_args

from lensgate.domain.defects import defects
from lensgate.domain.result import ReviewResult
from lensgate.domain.stakeholder.findings import Impact
from lensgate.domain.voting.profile import SEVERITIES
from lensgate.flows.prefect.call_failures import cause, failed_calls, remedy
from lensgate.reports.content.headline import headline, lens_findings
from lensgate.reports.content.run import describe_cost
from lensgate.reports.content.words import count, describe_origin, humanise
from lensgate.reports.safe_markdown import code_span, inline

Row = Sequence[str | int]


def summarise(result: ReviewResult, branch: str | None, log: str) -> str:
    """Return Markdown. `branch` names a head that was given by its commit, and `log` says where the details are."""
    meta = result.meta
    origin = meta.origin.model_copy(update={"head_ref": branch or meta.origin.head_ref})
    change = "a file" if origin.source in ("diff", "plan") else describe_origin(origin)
    calls = f"{count(meta.usage.calls, 'call')} in {count(meta.attempt, 'attempt')}"
    blocks = [
        inline(headline(result).text),
        f"- **Outcome:** {result.outcome}, exit {result.exit_code}\n"
        f"- **Change:** {code_span(change)}\n"
        f"- **Project:** {code_span(meta.project)}\n"
        f"- **Cost:** {describe_cost(meta.usage)}, for {calls}\n"
        f"- **To see the findings:** run {code_span(f'lensgate report {result.run_id}')} on a worker, "
        "or wherever the review ran",
        *_table("Failed calls", ("Call", "Model", "Calls", "Failure", "What to do"), _failures(result)),
        log,
        *_table("Gaps", ("Reason", "Gaps"), sorted(Counter(gap.reason for gap in meta.incomplete).items())),
    ]
    # Rows of zeros would look like a clean review.
    if result.outcome != "error" and not meta.nothing_to_review:
        blocks += _counts(result)
    return "\n\n".join(filter(None, blocks))


def _counts(result: ReviewResult) -> list[str]:
    return [
        *_table("Findings", ("Severity", "Kept", "Blocking"), _severities(result)),
        f"{len(result.discarded)} discarded, {len(result.unreviewed)} unreviewed." if result.meta.profiles else "",
        *_table("Votes", ("Profile", "Lens", "Keep", "Discard", "Failed"), _votes(result)),
        *_table("Stakeholder lenses", ("Lens", "Status", *map(str.title, get_args(Impact))), _stakeholders(result)),
        *_table("Contract", ("Judge or check", "Verdict"), _contract(result)),
    ]


def _table(title: str, columns: Row, rows: Iterable[Row]) -> list[str]:
    def line(row: Row) -> str:
        # A bar ends a cell even inside code.
        return "| " + " | ".join(inline(str(cell).replace("|", "/")) for cell in row) + " |"

    body = list(map(line, rows))
    return [f"### {title}", "\n".join([line(columns), "|:--" * len(columns) + "|", *body])] if body else []


def _failures(result: ReviewResult) -> list[Row]:
    groups = Counter(
        (" ".join(filter(None, (call.stage, call.profile, call.lens))), call.model, cause(failure), remedy(failure))
        for call, failure in failed_calls(result)
    )
    return [(name, model, calls, why, what) for (name, model, why, what), calls in sorted(groups.items())]


def _severities(result: ReviewResult) -> Iterator[Row]:
    """Count as the reports do: findings of several profiles on one line are one, at the worst of their severities."""
    kept, blocking = Counter[str](), Counter[str]()
    for defect in defects(result.kept):
        worst = next((level for level in SEVERITIES if any(each.severity == level for each in defect)), "not rated")
        kept[worst] += 1
        blocking[worst] += any(each.gating for each in defect)
    for severity in dict.fromkeys([*SEVERITIES, *kept]) if result.meta.profiles else ():
        yield severity, kept[severity], blocking[severity]


def _votes(result: ReviewResult) -> Iterator[Row]:
    findings = (*result.kept, *result.discarded, *result.unreviewed)
    cast = Counter((finding.profile, vote.lens, vote.keep) for finding in findings for vote in finding.votes)
    for profile, run in result.meta.profiles.items():
        for lens in run.lenses:
            yield profile, lens, *(cast[profile, lens, keep] for keep in (True, False, None))


def _stakeholders(result: ReviewResult) -> Iterator[Row]:
    found = Counter((finding.lens, finding.decision_impact) for finding in lens_findings(result))
    for run in result.stakeholder.lenses if result.stakeholder else ():
        yield run.lens, humanise(run.status), *(found[run.lens, impact] for impact in get_args(Impact))


def _contract(result: ReviewResult) -> Iterator[Row]:
    if contract := result.contract:
        for judge in contract.judges:
            yield judge.lens, "call failed" if judge.error else "met" if judge.passed else "not met"
        yield from ((check.name, humanise(check.status)) for check in contract.checks)
