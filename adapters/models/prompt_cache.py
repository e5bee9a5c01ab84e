"""Let one call fill a provider's prompt cache before the calls that share a prefix with it are sent."""

import asyncio
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from lensgate.adapters.models.registry import PROVIDERS
from lensgate.domain.base import digest
from lensgate.domain.calls import Call, estimate_tokens

FILL_S = 5.0
"""How long one call holds others back. An entry can be read once the reply has begun, long before a slow one ends."""
_SMALLEST_ENTRY_TOKENS = 700


class PromptCache:
    """Knows which prefixes have been sent. Calls that start together would each pay to write the same entry."""

    def __init__(self) -> None:
        self._filled: dict[str, asyncio.Event] = {}

    async def wait(self, prefixes: Sequence[str]) -> None:
        for prefix in prefixes:
            if prefix in self._filled:
                await self._filled[prefix].wait()

    def is_filling(self, prefixes: Sequence[str]) -> bool:
        return any(prefix in self._filled and not self._filled[prefix].is_set() for prefix in prefixes)

    @contextmanager
    def filling(self, prefixes: Sequence[str]) -> Iterator[None]:
        """Hold back the calls that share a prefix which is new, until the block ends or `FILL_S` has passed."""
        filled = asyncio.Event()
        self._filled |= {prefix: filled for prefix in prefixes if prefix not in self._filled}
        timer = asyncio.get_running_loop().call_later(FILL_S, filled.set)
        try:
            yield
        finally:
            timer.cancel()
            filled.set()


def shared_prefixes(call: Call[Any]) -> list[str]:
    """Return a digest of each prefix that other calls may repeat and the provider would cache, shortest first."""
    request, spec = call.request, PROVIDERS.get(call.endpoint.provider)
    if not (request.cache_breakpoints and spec and spec.caches_prompts):
        return []
    prefixes = ((request.system, *request.blocks[:count]) for count in (0, *request.cache_breakpoints))
    return [
        digest(call.endpoint.model, str(request.json_schema), *texts)
        for texts in prefixes
        if sum(map(estimate_tokens, texts)) >= _SMALLEST_ENTRY_TOKENS
    ]
