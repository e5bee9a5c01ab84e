"""A backtest and its dry run as text."""

from collections.abc import Iterable, Sequence

from lensgate.domain.backtest.result import Backtest, BacktestPlan, CaseResult, PlannedCase
from lensgate.reports.backtest import content
from lensgate.reports.content.words import clip, count
from lensgate.reports.evaluation.figures import bullets, cost, describe_rate, hanging_indent, labelled_rows, table
from lensgate.reports.safe import one_line, plain

_SUMMARY_CHARACTERS = 200


def render_text(backtest: Backtest) -> str:
    rows = [(each.title, describe_rate(each.bugs), describe_rate(each.controls)) for each in backtest.scores.values()]
    votes = labelled_rows(content.describe_votes(backtest), "  ")
    blocks = [
        hanging_indent("", content.headline(backtest)),
        labelled_rows(content.describe_setup(backtest.setup) | content.describe_costs(backtest)),
    ]
    if backtest.per_review:
        blocks += [
            table([("", "Escaped bugs", "Ordinary commits"), *rows]),
            table(content.split_rows(backtest)),
            f"Discarded by the votes\n{votes}" if votes else "",
            _section("Escaped bugs", [_case(case) for case in backtest.cases if case.fix]),
            _section("Ordinary commits", [_case(case) for case in backtest.cases if not case.fix]),
            hanging_indent("", content.CAVEATS),
            hanging_indent("", content.HOW_TO_CORRECT),
        ]
    blocks += [
        bullets("Notices:", backtest.notices),
        bullets("Unanswered calls:", content.causes(backtest), most=5),
        hanging_indent("", content.next_step(backtest)),
    ]
    return _joined(blocks)


def render_plan(plan: BacktestPlan) -> str:
    cases = plan.cases
    price = cost(_total(case.input_cost_usd for case in cases))
    if (most := _total(case.max_cost_usd for case in cases)) is not None:
        price += f" for their input, and {cost(most)} if every reply is as long as allowed"
    votes = "the votes on each finding, and " if plan.setup.reviewer == "panel" else ""
    rows = {
        "Calls": f"{sum(case.calls for case in cases):,}, with about "
        f"{sum(case.input_tokens for case in cases):,} input tokens",
        "Cost": price,
        "On top": f"{votes}one call to the judge for each bug with findings",
    }
    bugs = sum(bool(case.fix) for case in cases)
    return _joined(
        [
            f"{count(bugs, 'escaped bug')} and {count(len(cases) - bugs, 'ordinary commit')} would be reviewed.",
            labelled_rows(content.describe_setup(plan.setup) | rows),
            _section("Escaped bugs", [_planned(case) for case in cases if case.fix]),
            _section("Ordinary commits, not proven clean", [_planned(case) for case in cases if not case.fix]),
            bullets("Notices:", plan.notices),
            "Dry run: nothing was sent.",
        ]
    )


def _case(case: CaseResult) -> str:
    findings = [
        f"{content.describe_finding(finding)}: {clip(finding.summary, _SUMMARY_CHARACTERS)}"
        for finding in case.findings
        if not case.failures
    ]
    gaps = [f"gap: {gap.detail}" for gap in case.gaps if not case.failures]
    return _entry(case.outcome, [f"{case.name} {case.subject}", content.describe_fix(case), *findings, *gaps])


def _planned(case: PlannedCase) -> str:
    return _entry(f"{case.input_tokens:,} tokens", [f"{case.name} {case.subject}", content.describe_fix(case)])


def _entry(margin: str, lines: Sequence[str]) -> str:
    heads = [f"  {margin:<15}", *(" " * 19 for _ in lines[1:])]
    return "\n".join(hanging_indent(head, one_line(line)) for head, line in zip(heads, lines, strict=True) if line)


def _section(title: str, entries: Sequence[str]) -> str:
    return "\n".join([title, *entries]) if entries else ""


def _total(costs: Iterable[float | None]) -> float | None:
    listed = list(costs)
    return None if None in listed else sum(each or 0 for each in listed)


def _joined(blocks: Iterable[str]) -> str:
    return plain("\n\n".join(filter(None, blocks))) + "\n"
