"""A scriptable model behind the provider interface, with no HTTP or SDK: `Gateway(…, providers=lambda _: model)`."""

import asyncio
import inspect

from lensgate.adapters.models.failures import http_failure
from lensgate.adapters.models.provider import ProviderError, Reply
from lensgate.domain.calls import FailureKind, estimate_tokens
from tests.support.script import Script, Seen

_FAULTS = {"cut_off": FailureKind.TRUNCATED, "refusal": FailureKind.REFUSED, "body": FailureKind.UNUSABLE}


class ScriptedProvider(Script):
    """A reply function may also be async, and may give a `Reply`."""

    closed = False

    async def complete(self, endpoint, request, timeout_s):
        wire = "anthropic" if endpoint.provider == "anthropic" else "openai"
        seen = Seen(request.schema_name, wire, endpoint.name, request.system, request.user, request.model_dump(), {})
        async with asyncio.timeout(timeout_s):
            reply = self._choose(seen)
            await asyncio.sleep(0)
            if inspect.isawaitable(reply):
                reply = await reply
        if isinstance(reply, Reply):
            return reply
        raw = self._as_raw(reply, seen)
        if raw.how == "error":
            raise http_failure(raw.status, f"{raw.code}: {raw.text}" if raw.code else raw.text, raw.headers)
        if raw.how == "dropped":
            raise ProviderError(FailureKind.TRANSIENT, "no connection: the server disconnected")
        return Reply(raw.text, request.input_tokens, estimate_tokens(raw.text), fault=_FAULTS.get(raw.how))

    async def aclose(self):
        self.closed = True
