"""Send each call to its provider, which is loaded on first use so that a cached review imports no SDK."""

import asyncio
import threading
import time
from dataclasses import replace
from pkgutil import resolve_name

from lensgate.adapters.models.catalog import endpoint_problem
from lensgate.adapters.models.provider import Provider, ProviderError, Reply
from lensgate.adapters.models.registry import PROVIDERS
from lensgate.domain.calls import FailureKind, ModelEndpoint, Request

# The libraries share dependencies, and two threads that import one package can each see it half initialised.
_IMPORTING = threading.Lock()


class ProviderDispatcher:
    """A provider that hands each call to the one that its endpoint names."""

    def __init__(self) -> None:
        self._loaded: dict[str, Provider] = {}
        self._loading = asyncio.Lock()

    async def complete(self, endpoint: ModelEndpoint, request: Request, timeout_s: float) -> Reply:
        # A retry may run where the first attempt's key or program is missing.
        if problem := endpoint_problem(endpoint):
            raise ProviderError(FailureKind.PERMANENT, problem, outage=True)
        arrived = time.monotonic()
        if endpoint.provider not in self._loaded:
            async with self._loading:
                if endpoint.provider not in self._loaded:
                    self._loaded[endpoint.provider] = await asyncio.to_thread(_load, endpoint.provider)
        loading_s = time.monotonic() - arrived
        reply = await self._loaded[endpoint.provider].complete(endpoint, request, timeout_s)
        return replace(reply, waited_s=reply.waited_s + loading_s)

    async def aclose(self) -> None:
        for provider in self._loaded.values():
            await provider.aclose()


def _load(key: str) -> Provider:
    with _IMPORTING:
        provider: Provider = resolve_name(PROVIDERS[key].class_path)()
    return provider
