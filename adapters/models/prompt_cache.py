"""Let one call fill a provider's prompt cache before the calls that share its prefix are sent."""

import asyncio
from typing import Any

from lensgate.adapters.models.registry import PROVIDERS
from lensgate.domain.base import digest
from lensgate.domain.calls import Call, estimate_tokens

FILL_S = 8.0
"""How long siblings wait at most. An entry can be read once the reply has begun, long before a slow one ends."""
_SMALLEST_ENTRY_TOKENS = 700


class PromptCache:
    """Knows which prefixes have been sent. Calls that start together would each pay to write the same entry."""

    def __init__(self) -> None:
        self._filled: dict[str, asyncio.Event] = {}

    async def wait(self, prefix: str | None) -> None:
        if prefix in self._filled:
            await self._filled[prefix].wait()

    def is_filling(self, prefix: str | None) -> bool:
        return prefix in self._filled and not self._filled[prefix].is_set()

    def sending(self, prefix: str | None) -> asyncio.Event:
        """Note that a call is about to be sent. Its sender sets the event when it has ended."""
        if prefix is None:
            return asyncio.Event()
        if prefix not in self._filled:
            self._filled[prefix] = asyncio.Event()
            asyncio.get_running_loop().call_later(FILL_S, self._filled[prefix].set)
        return self._filled[prefix]


def shared_prefix(call: Call[Any]) -> str | None:
    """Return a digest of what the call shares with its siblings, or None if its provider would not cache that."""
    request, spec = call.request, PROVIDERS.get(call.endpoint.provider)
    if not (request.cache_breakpoints and spec and spec.caches_prompts):
        return None
    shared = (request.system, *request.blocks[: max(request.cache_breakpoints)])
    if sum(map(estimate_tokens, shared)) < _SMALLEST_ENTRY_TOKENS:
        return None
    return digest(call.endpoint.model, str(request.json_schema), *shared)
