"""Why a model call failed and what to do, in words that a Prefect server may see: never the provider's own."""

import re

from lensgate.domain.calls import CallRecord, Failure, FailureKind
from lensgate.domain.result import ReviewResult

_STATUS = re.compile(r"\bHTTP ([1-5][0-9][0-9])\b")
_BY_STATUS = {
    (FailureKind.PERMANENT, "400"): "Check the key, the account's credit and the provider's error in the log.",
    (FailureKind.PERMANENT, "401"): "Check the key on the worker, and restart the worker if you change it.",
    (FailureKind.PERMANENT, "402"): "Check the account's credit.",
    (FailureKind.PERMANENT, "403"): "Check that the key may use this model.",
    (FailureKind.PERMANENT, "404"): "Check the model's name and the provider's base URL.",
    (FailureKind.PERMANENT, "429"): "Check the account's credit and quota.",
    (FailureKind.TRANSIENT, "429"): "The provider limits the rate. Retry later, or set `provider_limits`.",
}
_BY_KIND = {
    FailureKind.TRANSIENT: "The provider is down or cannot be reached. Retry when it is back.",
    FailureKind.PERMANENT: "Run `lensgate doctor` on the worker, and read the provider's error in the log.",
    FailureKind.TOO_LARGE: "Split the change, or use a model with a larger context.",
    FailureKind.REFUSED: "The model declined to answer. Retry, or use another model.",
    FailureKind.TRUNCATED: "The reply was cut off. Retry, or use another model.",
    FailureKind.UNUSABLE: "The reply could not be used. Retry, or use another model.",
    FailureKind.LIMIT: "A limit stopped calls: to raise it, start a run with `retry_of` and `limits`.",
    FailureKind.AWAITED: "Answer the relayed requests, then retry.",
}


def failed_calls(result: ReviewResult) -> list[tuple[CallRecord, Failure]]:
    """Return the failed calls behind the gaps, without those that the review worked around."""
    kinds = {kind for gap in result.meta.incomplete for kind in gap.failures}
    return [(call, call.failure) for call in result.meta.calls if call.failure and call.failure.kind in kinds]


def cause(failure: Failure) -> str:
    """Return the kind of failure with its HTTP status, if it has one, as in `permanent, HTTP 401`."""
    status = _status(failure)
    return f"{failure.kind}, HTTP {status}" if status else failure.kind.value


def remedy(failure: Failure) -> str:
    return _BY_STATUS.get((failure.kind, _status(failure)), _BY_KIND[failure.kind])


def advice(failure: Failure) -> str:
    status = _status(failure)
    return f"HTTP {status}: {remedy(failure)}" if status else remedy(failure)


def _status(failure: Failure) -> str:
    found = _STATUS.search(failure.detail)
    return found[1] if found else ""
