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

_TOO_LARGE = re.compile(
    r"context_length_exceeded|request[ _]too[ _]large|(prompt|input) is too long|maximum context length"
    r"|exceeds? (the )?(available |maximum )?context|exceeds the maximum number of tokens",
    re.IGNORECASE,
)
_NO_CREDIT = re.compile(r"insufficient_quota|credit balance is too low", re.IGNORECASE)
_SCHEMA = re.compile(r"response_?format|output_?(config|format)|schema|structured.output|grammar", re.IGNORECASE)
_BAD_KEY = re.compile(r"api[ _]key[ _](not valid|invalid)", re.IGNORECASE)


def http_failure(status: int, message: str, headers: Mapping[str, str]) -> ProviderError:
    """Classify an error by status and message, as providers differ: a 429 can mean "too large" or "no credit"."""
    detail = f"HTTP {status}: {message}"
    if status == 413 or (status in (400, 422, 429) and _TOO_LARGE.search(message)):
        return ProviderError(FailureKind.TOO_LARGE, detail)
    if status in (401, 402, 403, 404) or (status < 500 and (_NO_CREDIT.search(message) or _BAD_KEY.search(message))):
        return ProviderError(FailureKind.PERMANENT, detail, outage=True)
    if status == 429 and (wait_s := retry_after(headers)) is not None:
        return Throttled(detail, wait_s)
    if status in (408, 409, 429) or status >= 500:
        return ProviderError(FailureKind.TRANSIENT, detail)
    if status in (400, 422) and _SCHEMA.search(message):
        return SchemaRejected(detail)
    return ProviderError(FailureKind.PERMANENT, detail)


def retry_after(headers: Mapping[str, str]) -> float | None:
    """Return the seconds to wait by the Retry-After header, which holds either seconds or a date."""
    value = next((value for name, value in headers.items() if name.lower() == "retry-after"), "")
    try:
        seconds = float(value)
    except ValueError:
        try:
            seconds = parsedate_to_datetime(value).timestamp() - time.time()
        except (ValueError, OverflowError):
            return None
    return max(seconds, 0) if math.isfinite(seconds) else None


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
