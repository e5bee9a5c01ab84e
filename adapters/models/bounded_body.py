"""Stop reading a provider's response once it is too large to hold a usable reply."""

from collections.abc import AsyncIterator, Iterator
from contextlib import aclosing, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache, wraps
from typing import Any

from lensgate.adapters.models.provider import MAX_REPLY_BYTES, Reply
from lensgate.domain.calls import FailureKind, Request

MAX_BODY_BYTES = 8 * MAX_REPLY_BYTES
"""JSON's escapes can make a reply six times its size."""


class BodyTooLarge(Exception):
    pass


@dataclass
class BodyLimit:
    """The size limit of one model call, which remembers whether a response broke it."""

    overflowed: bool = False

    def check(self, response: Any, size: int) -> None:
        # One chunk that is compressed twice over can fill the memory before it is counted.
        if size > MAX_BODY_BYTES or "," in response.headers.get("content-encoding", ""):
            self.overflowed = True
            raise BodyTooLarge


ACTIVE_LIMIT: ContextVar[BodyLimit | None] = ContextVar("bounded_body", default=None)


@contextmanager
def bounded_body() -> Iterator[None]:
    """Limit the responses read in this block. Raises `BodyTooLarge`, whatever error the SDK turned it into."""
    limit = BodyLimit()
    token = ACTIVE_LIMIT.set(limit)
    try:
        yield
    finally:
        ACTIVE_LIMIT.reset(token)
        if limit.overflowed:
            raise BodyTooLarge from None


def oversized_reply(request: Request) -> Reply:
    """Return a placeholder that the gateway refuses by its size, charged as the longest reply allowed."""
    return Reply(" " * (MAX_REPLY_BYTES + 1), request.input_tokens, request.max_tokens, fault=FailureKind.UNUSABLE)


@cache
def patch_response_class(response_class: Any) -> None:
    """Make httpx's or httpx2's `Response` count its decompressed bytes, inside `bounded_body` only.

    Only litellm needs this. Its `client` argument takes a different class for different vendors, `aclient_session`
    reaches only some, and many handlers build their own sync or async client, so no transport can be given to all.
    """
    plain, plain_sync = response_class.aiter_bytes, response_class.iter_bytes

    @wraps(plain)
    async def aiter_bytes(response: Any, *args: Any, **kwargs: Any) -> AsyncIterator[bytes]:
        limit, size = ACTIVE_LIMIT.get(), 0
        async with aclosing(plain(response, *args, **kwargs)) as chunks:
            if limit:
                limit.check(response, size)
            async for chunk in chunks:
                if limit:
                    limit.check(response, size := size + len(chunk))
                yield chunk

    @wraps(plain_sync)
    def iter_bytes(response: Any, *args: Any, **kwargs: Any) -> Iterator[bytes]:
        limit, size = ACTIVE_LIMIT.get(), 0
        if limit:
            limit.check(response, size)
        for chunk in plain_sync(response, *args, **kwargs):
            if limit:
                limit.check(response, size := size + len(chunk))
            yield chunk

    response_class.aiter_bytes, response_class.iter_bytes = aiter_bytes, iter_bytes
