"""A model call: what is asked, by which endpoint, and how it can fail."""

import json
import math
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Generic, Literal, TypeVar

from pydantic import Field

from lensgate.domain.base import Frozen, digest

T = TypeVar("T")

SchemaName = Literal[
    "findings", "vote", "lens_findings", "safety", "synthesis", "verdict", "catch", "plain_review", "rules"
]
Isolation = Literal["tool-free", "behavioral"]
Effort = Literal["none", "minimal", "low", "medium", "high", "xhigh", "max"]


def estimate_tokens(text: str) -> int:
    """Estimate tokens at three bytes each, which is high for most code, so that what is sized to fit does fit."""
    return -(-(len(text) if text.isascii() else len(text.encode())) // 3)


def cut_to_tokens(text: str, tokens: int) -> str:
    """Return the longest start of the text that `estimate_tokens` puts at no more than `tokens`."""
    return text.encode()[: 3 * max(tokens, 0)].decode(errors="ignore")


@dataclass(frozen=True)
class Stage:
    """One kind of step in a review. `stages/pipeline.py` declares them."""

    name: str
    timeout_s: float = math.inf
    """For a stage that calls a model this bounds each attempt, and time spent queueing is free."""
    attempts: int = 1
    """Attempts on the wire in all. The gateway alone spends them, so that retries never multiply."""
    after: tuple["Stage", ...] = ()
    """The stages that it follows, in a review that has them."""
    reruns_if_rejected: int = 0
    """How often the stage before it runs again when this one rejects its answer."""


class FailureKind(StrEnum):
    TRANSIENT = "transient"
    TOO_LARGE = "too_large"
    REFUSED = "refused"
    TRUNCATED = "truncated"
    UNUSABLE = "unusable"
    PERMANENT = "permanent"
    LIMIT = "limit"
    """The review's own token, cost or time limit stopped the call."""
    AWAITED = "awaited"
    """A relayed request has no usable reply yet."""


class Failure(Frozen):
    kind: FailureKind
    detail: str
    """Masked text. It may quote a provider or a model, so it is never sent to a Prefect server."""

    def __str__(self) -> str:
        return f"{self.kind.replace('_', ' ')}: {self.detail}"


class CallFailed(Exception):
    """A call gave no usable answer."""

    def __init__(self, kind: FailureKind, detail: str) -> None:
        self.failure = Failure(kind=kind, detail=detail)
        super().__init__(str(self.failure))


class UnusableReply(ValueError):
    """A model replied, but not with one answer of the shape asked for."""


class Price(Frozen):
    """US dollars for a million tokens."""

    input: float
    output: float
    cache_read: float | None = None
    cache_write: float | None = None
    source: str = "configuration"


class ModelEndpoint(Frozen):
    """A model's name, resolved to all that is needed to size a request and send it. Holds no key."""

    model: str
    provider: str
    """Its key in the provider registry."""
    context_tokens: int
    max_output_tokens: int
    isolation: Isolation = "tool-free"
    price: Price | None = None
    api_base: str | None = None
    api_key_env: str | None = None
    command: tuple[str, ...] = ()
    effort: Effort | None = None
    min_reply_tokens: int = 0
    """The least that a reply's cap should be. A model's thinking counts against that cap."""
    allow_tools: bool = False
    """The user accepts an agent program that offers its model tools."""
    url_digest: str = Field(default="", validation_alias="endpoint", serialization_alias="endpoint")
    """A digest of the base URL that the environment set, if any. The URL itself may hold credentials."""

    @property
    def vendor(self) -> str:
        """The name's first part, such as `openai`."""
        return self.model.partition("/")[0]

    @property
    def name(self) -> str:
        """What the vendor calls the model."""
        return self.model.partition("/")[2]

    def reply_tokens(self, wanted: int) -> int:
        """Return the tokens to reserve for a reply. A small model keeps most of its window for the request."""
        return min(max(wanted, self.min_reply_tokens), self.max_output_tokens, self.context_tokens // 4)


class Request(Frozen):
    """What is sent to a model. It has no field for tools, so no request can carry one."""

    schema_name: SchemaName
    json_schema: dict[str, Any]
    system: str
    blocks: tuple[str, ...]
    """The user message. Blocks that other requests share come first, for providers' prompt caches."""
    max_tokens: int
    cache_breakpoints: tuple[int, ...] = Field(default=(), exclude=True)
    """Prefixes that other requests repeat, as counts of blocks. Anthropic allows three besides the system prompt."""
    role: str = Field(default="", exclude=True)
    """Who is asked, such as `vote-impact`. It is not sent; a relay names its files by it."""
    sample: str = Field(default="", exclude=True)
    """Tells apart independent samples of one request. It is not sent."""

    @property
    def user(self) -> str:
        return "\n\n".join(self.blocks)

    @property
    def input_tokens(self) -> int:
        return sum(map(estimate_tokens, (self.system, json.dumps(self.json_schema), *self.blocks)))

    def room(self, endpoint: ModelEndpoint) -> int:
        """Return how many more tokens would fit, which is negative if the request is too large."""
        return endpoint.context_tokens - self.max_tokens - self.input_tokens

    def key(self, endpoint: ModelEndpoint) -> str:
        """Return the key under which the answer is stored."""
        asked = (endpoint.model, endpoint.api_base or "", endpoint.url_digest, *endpoint.command)
        return digest(*asked, self.model_dump_json(), *filter(None, [endpoint.effort]))

    def with_schema_in_prompt(self) -> "Request":
        """Return a copy with the schema moved to the system prompt, for a model that cannot be held to one."""
        if not self.json_schema:
            return self
        rule = f"Reply with one JSON object and nothing else. It must match the JSON schema `{self.schema_name}`:"
        system = f"{self.system}\n\n{rule}\n{json.dumps(self.json_schema)}"
        return self.model_copy(update={"system": system, "json_schema": {}})


@dataclass(frozen=True)
class Call(Generic[T]):
    name: str
    """The task's name, such as `vote:security:3f2a:impact`. It must hold no reviewed content."""
    stage: Stage
    endpoint: ModelEndpoint
    request: Request
    parse: Callable[[str], T]
    """Turns the reply into a value, or raises `UnusableReply`."""
    lens: str | None = None
    profile: str | None = None
    gating: bool = False
    """Gating calls are served first."""
    provisional: bool = False
    """The answer is stored only once the caller has checked it and passed it to `commit_answer`."""
    stand_in: ModelEndpoint | None = None
    """Who is asked in place of `endpoint`, if no answer is stored."""
    recoverable: frozenset[FailureKind] = frozenset()
    """Failures that the caller works around. They are stored like answers, so they are paid for once."""


@dataclass(frozen=True)
class Answer(Generic[T]):
    value: T
    text: str
    model: str | None = None
    """Who answered, if the call's `stand_in` did."""
    file: str | None = None
    """The relayed reply that it was read from."""


class CallRecord(Frozen):
    """What one call took, over all its attempts."""

    name: str
    stage: str
    model: str
    key: str
    lens: str | None = None
    profile: str | None = None
    source: Literal["wire", "cache", "run"] = "wire"
    """Where the answer came from. `run` means an earlier attempt of this run."""
    attempts: int = 0
    answered: bool = False
    """Whether the provider gave an HTTP 200 or a too-large refusal, now or for the stored answer."""
    input_tokens: int = 0
    output_tokens: int = 0
    latency_s: float = 0
    cost_estimate_usd: float | None = None
    cost_source: str = "unavailable"
    failure: Failure | None = None


def cost_usd(
    price: Price | None, input_tokens: int, output_tokens: int, cache_read_tokens: int = 0, cache_write_tokens: int = 0
) -> float | None:
    """Return the cost, or None if the price is unknown. `input_tokens` includes cache reads and writes."""
    if price is None:
        return None
    plain = max(input_tokens - cache_read_tokens - cache_write_tokens, 0)
    read = price.input if price.cache_read is None else price.cache_read
    write = price.input if price.cache_write is None else price.cache_write
    total = plain * price.input + cache_read_tokens * read + cache_write_tokens * write + output_tokens * price.output
    return total / 1_000_000
