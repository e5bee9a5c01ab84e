"""Classify a provider's HTTP errors, and make their text safe to store."""

import json
import math
import re
import time
from collections.abc import Mapping
from email.utils import parsedate_to_datetime
from urllib.parse import quote

from lensgate.adapters.models.environment import credentials
from lensgate.adapters.models.provider import ProviderError, SchemaRejected, Throttled
from lensgate.domain.calls import FailureKind, ModelEndpoint
from lensgate.domain.masking import mask

MAX_DETAIL = 400

_AWS_ERROR = "x-amzn-errortype"
_TOO_LARGE = re.compile(
    r"context_length_exceeded|request[ _]too[ _]large|(prompt|input) is too long|maximum context length"
    r"|exceeds? (the )?(available |maximum )?context|exceeds the maximum number of tokens",
    re.IGNORECASE,
)
_SPENT = re.compile(
    r"insufficient_quota|credit.balance.(is too low|exhausted)|(spend|usage)_limit_(reached|exceeded)"
    r"|reached your .{0,20}API usage limits|quotaId\W+\w*PerDay",
    re.IGNORECASE,
)
_AWS_THROTTLING = re.compile(r"(Throttling|ServiceQuotaExceeded)Exception")
_RETRY_DELAY = re.compile(r"retryDelay\W+(\d{1,9}(?:\.\d+)?)s")
_SCHEMA = re.compile(r"response_?format|output_?(config|format)|schema|structured.output|grammar", re.IGNORECASE)
_BAD_KEY = re.compile(r"api[ _]key[ _](not valid|invalid)", re.IGNORECASE)


def http_failure(status: int, message: str, headers: Mapping[str, str], body: str = "") -> ProviderError:
    """Classify an error by all that it says, as providers differ: a 429 can mean "too large" or "no credit"."""
    detail, said = f"HTTP {status}: {message}", f"{message} {body}"
    headers = {name.lower(): value for name, value in headers.items()}
    if status == 413 or (status in (400, 422, 429) and _TOO_LARGE.search(message)):
        return ProviderError(FailureKind.TOO_LARGE, detail)
    if status in (401, 402, 403, 404) or (status < 500 and (_SPENT.search(said) or _BAD_KEY.search(message))):
        return ProviderError(FailureKind.PERMANENT, detail, outage=True)
    wait_s = retry_after(headers, said)
    if status == 429 or (status >= 500 and wait_s is not None) or _AWS_THROTTLING.match(headers.get(_AWS_ERROR, "")):
        return Throttled(detail, wait_s or 0)
    if status in (408, 409) or status >= 500:
        return ProviderError(FailureKind.TRANSIENT, detail)
    if status in (400, 422) and _SCHEMA.search(message) and "effort" not in message:
        return SchemaRejected(detail)
    return ProviderError(FailureKind.PERMANENT, detail)


def retry_after(headers: Mapping[str, str], body: str = "") -> float | None:
    """Return the seconds that an error asks to wait, in a header (with a lower-case name) or in Google's RetryInfo."""
    if (milliseconds := _number(headers.get("retry-after-ms", ""))) is not None:
        return milliseconds / 1000
    if delay := _RETRY_DELAY.search(body):
        return float(delay[1])
    value = headers.get("retry-after", "")
    try:
        return max(parsedate_to_datetime(value).timestamp() - time.time(), 0)
    except (ValueError, OverflowError):
        return _number(value)


def _number(text: str) -> float | None:
    try:
        return max(number, 0) if math.isfinite(number := float(text)) else None
    except ValueError:
        return None


def safe_detail(detail: str, endpoint: ModelEndpoint) -> str:
    """Return the detail as one short, masked line. It is cut last, as half a secret would not be recognised."""
    for secret in sorted(credentials(endpoint), key=len, reverse=True):
        for spelling in (
            secret,
            json.dumps(secret)[1:-1],
            repr(secret)[1:-1],
            quote(secret, safe="", errors="replace"),
        ):
            detail = detail.replace(spelling, "[MASKED:credential]")
    line = " ".join(mask(detail[:100_000].encode(errors="replace").decode()).split())
    return line if len(line) <= MAX_DETAIL else line[: MAX_DETAIL - 1] + "…"
