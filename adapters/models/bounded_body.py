"""Stop reading a provider's response once it is too large to hold a usable reply.

litellm makes its own HTTP clients, differently for each vendor, so no hook or transport can be given to them all. The
count is put where every one of them reads a body instead, and it acts only inside `bounded_body`.
"""

from collections.abc import AsyncIterator, Iterator
from contextlib import aclosing, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache
from typing import Any

from lensgate.adapters.models.provider import MAX_REPLY_BYTES, Reply
from lensgate.domain.calls import FailureKind, Request

MAX_BODY_BYTES = 8 * MAX_REPLY_BYTES
"""JSON's escapes can make a reply six times its size."""


class BodyTooLarge(Exception):
    pass


@dataclass
class _Call:
    overflowed: bool = False

    def check(self, response: Any, size: int) -> None:
        # One chunk that is compressed twice over can fill the memory before it is counted.
        if size > MAX_BODY_BYTES or "," in response.headers.get("content-encoding", ""):
            self.overflowed = True
            raise BodyTooLarge


_CALL: ContextVar[_Call | None] = ContextVar("bounded_body", default=None)


@contextmanager
def bounded_body() -> Iterator[None]:
    """Raises `BodyTooLarge` if a body was, whatever error the client library has made of that."""
    call = _Call()
    token = _CALL.set(call)
    try:
        yield
    finally:
        _CALL.reset(token)
        if call.overflowed:
            raise BodyTooLarge from None


def oversized(request: Request) -> Reply:
    """Stands in for the reply, which the gateway then refuses by its size. It is charged as the longest allowed."""
    return Reply(" " * (MAX_REPLY_BYTES + 1), request.input_tokens, request.max_tokens, fault=FailureKind.UNUSABLE)


@cache
def count_bodies(response_class: Any) -> None:
    """Make httpx's or httpx2's `Response` count its bytes after decompression."""
    plain, plain_sync = response_class.aiter_bytes, response_class.iter_bytes

    async def aiter_bytes(response: Any, *args: Any, **kwargs: Any) -> AsyncIterator[bytes]:
        call, size = _CALL.get(), 0
        async with aclosing(plain(response, *args, **kwargs)) as chunks:
            if call:
                call.check(response, size)
            async for chunk in chunks:
                if call:
                    call.check(response, size := size + len(chunk))
                yield chunk

    def iter_bytes(response: Any, *args: Any, **kwargs: Any) -> Iterator[bytes]:
        call, size = _CALL.get(), 0
        if call:
            call.check(response, size)
        for chunk in plain_sync(response, *args, **kwargs):
            if call:
                call.check(response, size := size + len(chunk))
            yield chunk

    response_class.aiter_bytes, response_class.iter_bytes = aiter_bytes, iter_bytes
