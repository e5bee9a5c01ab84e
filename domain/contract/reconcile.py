"""The judges' verdicts, counted."""

from collections.abc import Sequence

from lensgate.domain.contract.result import Detail, Judgement, LensVerdict, Panel


def is_majority(passes: int, total: int) -> bool:
    return passes > total - passes


def reconcile(verdicts: Sequence[Judgement], timestamp: str) -> Panel:
    """A judge's vote is its `passed` alone. A detail that it marked failed is kept whichever way it voted."""
    if not verdicts:
        raise ValueError("A panel needs at least one verdict.")
    total = len(verdicts)
    failing = [verdict for verdict in verdicts if not verdict.passed]
    passes = total - len(failing)
    objections = (verdict.feedback.strip() or verdict.summary for verdict in failing)
    return Panel(
        passed=is_majority(passes, total),
        # In integers, because `round` sends halves to the even side.
        score=(200 * passes + total) // (2 * total),
        summary=f"Panel verdict: {passes}/{total} lenses passed",
        feedback="\n".join(objections) if failing else "All lenses passed.",
        details=_failed_details(verdicts),
        timestamp=timestamp,
        lensVerdicts=tuple(LensVerdict(lens=each.lens, passed=each.passed, summary=each.summary) for each in verdicts),
    )


def _failed_details(verdicts: Sequence[Judgement]) -> tuple[Detail, ...]:
    first: dict[tuple[str, str], Detail] = {}
    for verdict in verdicts:
        for detail in verdict.details:
            if not detail.passed:
                first.setdefault((detail.criterion, detail.message), detail)
    return tuple(first.values())
