"""What `doctor` reports, and how a model's known-answer votes are judged."""

from collections.abc import Sequence
from typing import Any, Literal

from pydantic import computed_field

from lensgate.domain.base import Frozen
from lensgate.domain.calls import CallRecord
from lensgate.domain.evaluation.trial import outage


class KnownVote(Frozen):
    about: str
    expected: bool
    keep: bool | None
    """None when the vote failed."""
    latency_s: float


class DoctorCheck(Frozen):
    name: str
    status: Literal["ok", "warning", "failed"]
    detail: str
    votes: tuple[KnownVote, ...] = ()


class Checkup(Frozen):
    schema_version: Literal[1] = 1
    lensgate_version: str
    configuration: dict[str, Any]
    checks: tuple[DoctorCheck, ...]
    notices: tuple[str, ...]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def healthy(self) -> bool:
        return all(check.status != "failed" for check in self.checks)


def model_check(model: str, votes: Sequence[KnownVote], calls: Sequence[CallRecord]) -> DoctorCheck:
    right = sum(vote.keep is vote.expected for vote in votes)
    score = f"{right} of {len(votes)} known answers right"
    if fault := _fault(votes, calls, right):
        return DoctorCheck(name=model, status="failed", detail=fault, votes=tuple(votes))
    if right < len(votes):
        detail = f"{score}. These are easy, so measure it with `lensgate eval security`."
    elif any(call.attempts > 1 for call in calls):
        detail = f"{score}, but some calls had to be sent again."
    else:
        return DoctorCheck(name=model, status="ok", detail=f"{score}.", votes=tuple(votes))
    return DoctorCheck(name=model, status="warning", detail=detail, votes=tuple(votes))


def _fault(votes: Sequence[KnownVote], calls: Sequence[CallRecord], right: int) -> str | None:
    if failure := outage(calls):
        return f"Unreachable ({failure}). Check its name, key and endpoint."
    if failure := next((call.failure for call in calls if call.failure), None):
        return f"It gave no answer that fits the schema ({failure}). Choose another model."
    if all(vote.keep for vote in votes):
        return "It keeps every finding, true or false, so its votes filter nothing. Choose another model."
    if not any(vote.keep for vote in votes):
        return "It rejects every finding, true or false, so every change would pass. Choose another model."
    # Guessing gets four of six right a third of the time.
    if right < len(votes) - 1:
        return f"{right} of {len(votes)} known answers right, which guessing could do. Choose another model."
    return None
