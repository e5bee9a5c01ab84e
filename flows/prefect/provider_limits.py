"""`provider_limits`, held across workers by Prefect's global concurrency limits."""

import asyncio
from collections.abc import AsyncIterator, Mapping
from contextlib import AsyncExitStack, asynccontextmanager, suppress

import httpx
from prefect.client.orchestration import get_client
from prefect.concurrency.asyncio import ConcurrencySlotAcquisitionError, concurrency
from prefect.exceptions import ObjectAlreadyExists

from lensgate.adapters.models.provider import ProviderError
from lensgate.domain.calls import FailureKind, ModelEndpoint

LEASE_S = 60
"""The shortest that Prefect allows. A live worker renews its leases, and a killed one loses its slots after this."""


class ProviderSlots:
    def __init__(self, limits: Mapping[str, int]) -> None:
        self._limits = limits
        # Calls that could not all have a slot anyway wait here, and spare the server.
        self._queues = {vendor: asyncio.Semaphore(limit) for vendor, limit in limits.items()}

    async def register(self) -> None:
        for vendor, limit in self._limits.items():
            async with get_client() as client:
                with suppress(ObjectAlreadyExists):  # Another run has just made it.
                    await client.upsert_global_concurrency_limit_by_name(_name(vendor), limit)

    @asynccontextmanager
    async def slot(self, endpoint: ModelEndpoint) -> AsyncIterator[None]:
        if endpoint.vendor not in self._limits:
            yield
            return
        async with self._queues[endpoint.vendor]:
            held = AsyncExitStack()
            lease = concurrency(
                _name(endpoint.vendor), lease_duration=LEASE_S, strict=True, raise_on_lease_renewal_failure=False
            )
            try:
                await held.enter_async_context(lease)
            except ConcurrencySlotAcquisitionError:
                raise ProviderError(FailureKind.TRANSIENT, "the Prefect server gave no slot for the call") from None
            try:
                yield
            finally:
                # The lease runs out by itself, and the reply in hand has been paid for.
                with suppress(httpx.HTTPError):
                    await held.aclose()


def _name(vendor: str) -> str:
    return f"lensgate-{vendor}"
