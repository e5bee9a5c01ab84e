"""Claude through the Anthropic SDK. `message_params` and `read_message` also suit Message Batches."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import aclosing
from typing import Any, cast

import anthropic
import httpx2
from anthropic.types import Message, OutputConfigParam, TextBlockParam
from anthropic.types.message_create_params import MessageCreateParamsNonStreaming

from lensgate.adapters.models.bounded_body import ACTIVE_LIMIT, BodyLimit, BodyTooLarge, bounded_body, oversized_reply
from lensgate.adapters.models.environment import api_key, base_url
from lensgate.adapters.models.failures import http_failure
from lensgate.adapters.models.provider import ProviderError, Reply
from lensgate.domain.calls import FailureKind, ModelEndpoint, Request

_FAULTS: dict[str | None, FailureKind | None] = {
    "end_turn": None,
    "stop_sequence": None,
    "max_tokens": FailureKind.TRUNCATED,
    "model_context_window_exceeded": FailureKind.TRUNCATED,
    "refusal": FailureKind.REFUSED,
}
_REFUSAL_FIELDS = ("category", "explanation")


class AnthropicProvider:
    def __init__(self) -> None:
        self._clients: dict[tuple[str | None, str | None], anthropic.AsyncAnthropic] = {}

    async def complete(self, endpoint: ModelEndpoint, request: Request, timeout_s: float) -> Reply:
        create = self.client(endpoint).messages.create
        try:
            # The SDK's own timeout bounds each read, not the whole. Giving one also lifts its cap on max_tokens.
            async with asyncio.timeout(timeout_s):
                with bounded_body():
                    return read_message(await create(**message_params(endpoint, request), timeout=timeout_s))
        except BodyTooLarge:
            return oversized_reply(request)
        except anthropic.APIStatusError as error:
            status, headers = error.status_code, error.response.headers
            raise http_failure(status, _error_message(error), headers, str(error.body)) from None
        except anthropic.APITimeoutError:
            raise TimeoutError from None
        except anthropic.APIConnectionError as error:
            raise ProviderError(FailureKind.TRANSIENT, f"no connection: {error.__cause__ or error}") from None
        except anthropic.AnthropicError as error:
            raise ProviderError(FailureKind.PERMANENT, str(error)) from None
        except ValueError:  # A 200 that is not the JSON it claims to be.
            return Reply("", fault=FailureKind.UNUSABLE)

    def client(self, endpoint: ModelEndpoint) -> anthropic.AsyncAnthropic:
        url, key = base_url(endpoint) or "https://api.anthropic.com", api_key(endpoint)
        if (url, key) not in self._clients:
            # A hook, since giving the SDK a transport would drop its proxy and keep-alive settings.
            http_client = anthropic.DefaultAsyncHttpxClient(event_hooks={"response": [_limit_body]})
            self._clients[url, key] = anthropic.AsyncAnthropic(
                api_key=key, base_url=url, max_retries=0, open_telemetry=False, http_client=http_client
            )
        return self._clients[url, key]

    async def aclose(self) -> None:
        for client in self._clients.values():
            await client.close()


def message_params(endpoint: ModelEndpoint, request: Request) -> MessageCreateParamsNonStreaming:
    system: TextBlockParam = {"type": "text", "text": request.system, "cache_control": {"type": "ephemeral"}}
    blocks: list[TextBlockParam] = [{"type": "text", "text": block} for block in request.blocks if block.strip()]
    # Writing to the prompt cache costs extra, so nothing is marked beyond what another request will read.
    for count in request.cache_breakpoints:
        blocks[count - 1]["cache_control"] = {"type": "ephemeral"}
    params: MessageCreateParamsNonStreaming = {
        "model": endpoint.name,
        "max_tokens": request.max_tokens,
        "system": [system],
        "messages": [{"role": "user", "content": blocks}],
    }
    output: dict[str, Any] = {"effort": endpoint.effort} if endpoint.effort else {}
    if request.json_schema:
        output["format"] = {"type": "json_schema", "schema": request.json_schema}
    if output:
        params["output_config"] = cast("OutputConfigParam", output)
    return params


def read_message(message: Message) -> Reply:
    """Convert a message to a `Reply`. The SDK does not validate it, and a proxy may answer 200 with anything."""
    try:
        usage: Any = message.usage or anthropic.types.Usage(input_tokens=0, output_tokens=0)
        read, written = int(usage.cache_read_input_tokens or 0), int(usage.cache_creation_input_tokens or 0)
        return Reply(
            text="".join(block.text for block in message.content if block.type == "text"),
            input_tokens=int(usage.input_tokens or 0) + read + written,
            output_tokens=int(usage.output_tokens or 0),
            cache_read_tokens=read,
            cache_write_tokens=written,
            fault=_FAULTS.get(message.stop_reason, FailureKind.UNUSABLE),
            reason=": ".join(filter(None, (getattr(message.stop_details, name, None) for name in _REFUSAL_FIELDS))),
        )
    except (AttributeError, TypeError, ValueError):
        return Reply("", fault=FailureKind.UNUSABLE)


def _error_message(error: anthropic.APIStatusError) -> str:
    match error.body:
        case {"error": {"type": str(kind), "message": str(message)}}:
            return f"{kind}: {message}"
    return error.message


async def _limit_body(response: httpx2.Response) -> None:
    """Limit the response's size inside `bounded_body`. A batch's results are read outside it, as they are many."""
    if limit := ACTIVE_LIMIT.get():
        response.stream = _LimitedStream(response, limit)
        response.headers.pop("content-encoding", None)


class _LimitedStream(httpx2.AsyncByteStream):
    """A response's body, decompressed and counted as it arrives."""

    def __init__(self, response: httpx2.Response, limit: BodyLimit) -> None:
        self._source = httpx2.Response(response.status_code, headers=response.headers, stream=response.stream)
        self._limit = limit

    async def __aiter__(self) -> AsyncIterator[bytes]:
        self._limit.check(self._source, size := 0)
        async with aclosing(self._source.aiter_bytes()) as chunks:
            async for chunk in chunks:
                self._limit.check(self._source, size := size + len(chunk))
                yield chunk

    async def aclose(self) -> None:
        await self._source.aclose()
