"""How relayed requests that still await a reply are counted and reported."""

from collections.abc import Sequence

from lensgate.domain.calls import CallRecord, FailureKind
from lensgate.domain.gaps import Gap, GapReason

NO_REPLY = "no reply yet to"


def is_awaited(call: CallRecord) -> bool:
    return call.failure is not None and call.failure.kind is FailureKind.AWAITED


def awaited(calls: Sequence[CallRecord]) -> list[str]:
    """Describe each request that lacks a usable reply, those whose reply was refused first."""
    details = {call.failure.detail for call in calls if call.failure and is_awaited(call)}
    return sorted(details, key=lambda detail: (detail.startswith(NO_REPLY), detail))


def with_awaited(gaps: Sequence[Gap], calls: Sequence[CallRecord]) -> list[Gap]:
    """Replace the gaps that only await replies by one for each request, even for a vote that cannot matter."""
    kinds = (FailureKind.AWAITED,)
    own = (
        Gap(reason=GapReason.ANSWER_AWAITED, detail=each, failures=kinds, gating=True, retryable=True)
        for each in awaited(calls)
    )
    return [*own, *(gap for gap in gaps if gap.failures != kinds)]


def relay_notices(calls: Sequence[CallRecord]) -> list[str]:
    """Name each refused reply and say how to go on, for a command that has no gaps to list."""
    details = awaited(calls)
    return (
        [*(each for each in details if not each.startswith(NO_REPLY)), how_to_answer(len(details))] if details else []
    )


def how_to_answer(requests: int) -> str:
    return (
        f"Answer the relay's open requests ({requests:,}), each in a fresh context: read ID.request.md, and write or "
        "correct ID.reply.json beside it. Then repeat this command, until it awaits no more."
    )
