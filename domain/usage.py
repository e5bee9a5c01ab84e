"""Total a run's calls, tokens and cost over all its attempts. Each paid call counts once."""

from collections.abc import Sequence

from lensgate.domain.calls import CallRecord
from lensgate.domain.relay import is_awaited
from lensgate.domain.result import Meta, Usage


def total_usage(calls: Sequence[CallRecord], duration_s: float, previous: Meta | None) -> Usage:
    before = previous.usage if previous else Usage(cost_estimate_usd=0, cost_source="")
    counted = {call.key for call in (previous.calls if previous else ()) if call.failure is None or call.answered}
    counted |= {call.key for call in calls if call.source != "run"}
    # A replayed answer that nothing has counted was paid for by an attempt that was killed.
    replayed = {call.key: call for call in calls if call.source == "run" and call.key not in counted}
    paid = [*(call for call in calls if call.source == "wire" and call.attempts), *replayed.values()]
    # Whoever answers a relayed request pays for it, at a price that is unknown here.
    billed = [call for call in paid if call.input_tokens or call.output_tokens or not _failed(call)]
    costs = [before.cost_estimate_usd, *(call.cost_estimate_usd for call in billed)]
    known = None not in costs
    sources = {*before.cost_source.split(", "), *(call.cost_source for call in billed)} - {"", "none"}
    return Usage(
        calls=before.calls + len(paid),
        cached=before.cached + sum(call.source == "cache" for call in calls),
        failed=before.failed + sum(map(_failed, paid)),
        input_tokens=before.input_tokens + sum(call.input_tokens for call in paid),
        output_tokens=before.output_tokens + sum(call.output_tokens for call in paid),
        cost_estimate_usd=round(sum(cost or 0 for cost in costs), 6) if known else None,
        cost_source=", ".join(sorted(sources)) or "none" if known else "unavailable",
        duration_s=round(before.duration_s + duration_s, 3),
    )


def _failed(call: CallRecord) -> bool:
    return call.failure is not None and not is_awaited(call)
