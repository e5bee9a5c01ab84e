"""The interface that every provider implements, and the checking and masking of its replies."""

import json
import re
from dataclasses import dataclass
from functools import cache
from typing import Protocol

from lensgate.domain.calls import FailureKind, ModelEndpoint, Request
from lensgate.domain.masking import mask

MAX_REPLY_BYTES = 1 << 20


_STRING = r'"(?:[^"\\\n]++|\\.)*+"'
_SCALAR = r"(?<=[\s:,\[])(?:-?\d[\d.eE+-]*+|true|false|null)(?=\s*+[,\]}])"
_LENIENT = json.JSONDecoder(strict=False)
_LITERAL = re.compile(_STRING)
_JSON = re.compile(rf'(\{{(?=\s*+")(?:{_STRING}|[\s{{}}\[\],:]|{_SCALAR})*+)')


@dataclass(frozen=True)
class Reply:
    """A provider's response, before the gateway has checked that its text is usable."""

    text: str
    input_tokens: int = 0
    """All of them, including those read from or written to the provider's prompt cache."""
    output_tokens: int = 0
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0
    cost_usd: float | None = None
    """The cost, if the provider itself states it."""
    fault: FailureKind | None = None
    """Why the text is incomplete, if the provider says that it is."""
    reason: str = ""
    """What the provider says of the fault, such as a refusal's category and explanation. Not yet masked."""
    waited_s: float = 0
    """Time spent loading or queueing first, which is not the model's latency."""
    batched: bool = False
    """It came from a Message Batch, at half the listed price."""
    file: str | None = None
    """The file that it was read from, which whoever wrote it can correct."""


class ProviderError(Exception):
    """One attempt gave no reply. The message is not yet masked."""

    def __init__(self, kind: FailureKind, detail: str, *, outage: bool = False) -> None:
        super().__init__(detail)
        self.kind = kind
        self.outage = outage or kind is FailureKind.TRANSIENT
        """True if nothing about this request caused the error, so that the next would fail too."""


class Throttled(ProviderError):
    """The provider asks for fewer requests. `wait_s` is 0 unless it says how long to wait."""

    def __init__(self, detail: str, wait_s: float) -> None:
        super().__init__(FailureKind.TRANSIENT, detail)
        self.wait_s = wait_s


class SchemaRejected(ProviderError):
    """The endpoint cannot hold a reply to a schema."""

    def __init__(self, detail: str) -> None:
        super().__init__(FailureKind.PERMANENT, detail)


class Provider(Protocol):
    async def complete(self, endpoint: ModelEndpoint, request: Request, timeout_s: float) -> Reply:
        """Make one attempt, with no retry. Raises `ProviderError`, or `TimeoutError` after `timeout_s`.

        The provider enforces the timeout, as only it knows when loading and queueing end.
        """

    async def aclose(self) -> None: ...


def usable_text(reply: Reply) -> str:
    """Return the reply's masked text. Raises `ProviderError` unless the reply is complete."""
    data = reply.text.encode(errors="replace")
    if len(data) > MAX_REPLY_BYTES:
        raise ProviderError(FailureKind.UNUSABLE, "the reply is over the limit of 1 MiB")
    if reply.fault is FailureKind.TRUNCATED:
        raise ProviderError(reply.fault, "the reply was cut off at the token limit")
    if reply.fault:
        refused = reply.fault is FailureKind.REFUSED
        detail = "the model declined to answer" if refused else "the provider's response holds no finished reply"
        raise ProviderError(reply.fault, f"{detail}: {reply.reason}" if reply.reason else detail)
    if not reply.text.strip():
        raise ProviderError(FailureKind.UNUSABLE, "the reply is empty")
    return mask_reply(data.decode())


def mask_reply(text: str) -> str:
    """Mask secrets, decoding each JSON string first: escapes would hide one, and a match could swallow a quote."""
    masked = cache(_mask_literal)  # Keys repeat, and so does a model that is stuck in a loop.
    return "".join(
        _LITERAL.sub(lambda found: masked(found[0]), piece) if n % 2 else mask(piece)
        for n, piece in enumerate(_JSON.split(text))
    )


def _mask_literal(literal: str) -> str:
    try:
        value = _LENIENT.decode(literal) if "\\" in literal else literal[1:-1]
    except ValueError:
        return mask(literal)
    masked = mask(value)
    return literal if masked == value else json.dumps(masked)
