"""What the gateway asks of a provider."""

from dataclasses import dataclass
from typing import Protocol

from lensgate.domain.calls import FailureKind, Request, Route

MAX_REPLY_BYTES = 1 << 20


@dataclass(frozen=True)
class Reply:
    """The provider answered. Whether the text is of any use is for the gateway to find out."""

    text: str
    input_tokens: int = 0
    """All of them, including those read from or written to the provider's prompt cache."""
    output_tokens: int = 0
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0
    cost_usd: float | None = None
    """Only when the provider itself states it."""
    fault: FailureKind | None = None
    """Set when the provider says that the text is no whole answer."""
    waited_s: float = 0
    """Time spent loading or queueing first, which is not the model's latency."""
    batched: bool = False
    """It came from a Message Batch, at half the listed price."""


class ProviderError(Exception):
    """One attempt gave no reply. The message is not yet masked."""

    def __init__(self, kind: FailureKind, detail: str, *, outage: bool = False) -> None:
        super().__init__(detail)
        self.kind = kind
        self.outage = outage or kind is FailureKind.TRANSIENT
        """Nothing about this request caused it, so the next would fare no better."""


class Throttled(ProviderError):
    """A 429 that says how long to wait."""

    def __init__(self, detail: str, wait_s: float) -> None:
        super().__init__(FailureKind.TRANSIENT, detail)
        self.wait_s = wait_s


class SchemaRejected(ProviderError):
    """The endpoint cannot hold a reply to a schema."""

    def __init__(self, detail: str) -> None:
        super().__init__(FailureKind.PERMANENT, detail)


class Provider(Protocol):
    async def complete(self, route: Route, request: Request, timeout_s: float) -> Reply:
        """One attempt, with no retry. Raises `ProviderError`, or `TimeoutError` after `timeout_s`.

        The provider keeps the time, as only it knows when loading and queueing end.
        """

    async def aclose(self) -> None: ...
