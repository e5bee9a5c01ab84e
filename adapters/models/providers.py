"""The real providers. Each is loaded by its first call, so that a cached review imports none of their libraries."""

import asyncio
import threading
import time
from dataclasses import replace
from importlib import import_module

from lensgate.adapters.models.catalog import endpoint_problem
from lensgate.adapters.models.provider import Provider, ProviderError, Reply
from lensgate.domain.calls import FailureKind, ModelEndpoint, Request

_CLASSES = {
    "anthropic": ("via_anthropic", "AnthropicProvider"),
    "litellm": ("via_litellm", "LitellmProvider"),
    "local": ("via_local", "LocalProvider"),
    "command": ("via_command", "CommandProvider"),
}

# The libraries share dependencies, and two threads that import one package can each see it half made.
_IMPORTING = threading.Lock()


def _load(kind: str) -> Provider:
    module, name = _CLASSES[kind]
    with _IMPORTING:
        provider: Provider = getattr(import_module(f"{__package__}.{module}"), name)()
    return provider


class RealProviders:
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
