"""What the contract panel did not get to."""

from collections.abc import Iterator

from lensgate.domain.calls import FailureKind
from lensgate.domain.change import Change
from lensgate.domain.contract.result import ContractResult
from lensgate.domain.gaps import Gap, GapReason, worth_retrying
from lensgate.domain.panel import Account


def account_for(result: ContractResult, change: Change) -> Account:
    # Every judge is shown the whole change, so one answer means that all of it was read.
    read = change.readable if any(judge.error is None for judge in result.judges) else ()
    return Account(
        gaps=tuple(_gaps(result)), read={file.path: "reviewed" for file in read}, notices=tuple(_notices(result))
    )


def _gaps(result: ContractResult) -> Iterator[Gap]:
    undecided = result.passed is None
    for check in result.checks:
        if check.required and check.status == "not_run":
            # Not retryable: a retry has the same flags and the same pinned change.
            detail = f"The required check {check.name} {check.ending}."
            yield Gap(reason=GapReason.CHECKS_NOT_RUN, detail=detail, gating=undecided)
    for judge in result.judges:
        if kind := judge.error_kind:
            yield Gap(
                reason=GapReason.REQUEST_TOO_LARGE if kind is FailureKind.TOO_LARGE else GapReason.JUDGE_FAILED,
                lens=judge.lens,
                detail=f"The contract's {judge.lens} lens gave no verdict ({judge.error}).",
                failures=(kind,),
                gating=undecided,
                retryable=worth_retrying((kind,)),
            )


def _notices(result: ContractResult) -> Iterator[str]:
    for check in result.checks:
        if not check.required and check.status == "not_run":
            yield f"The optional check {check.name} {check.ending}."
    for judge in result.judges:
        if judge.passed and not all(detail.passed for detail in judge.details):
            yield (
                f"The contract's {judge.lens} lens passed the change but marked a detail as failed. "
                "Its vote counts as a pass, and the detail is listed."
            )
