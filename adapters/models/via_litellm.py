"""Every other hosted or served model, through litellm."""

import asyncio
import json
import logging
import os
import re
from collections.abc import Iterator
from typing import Any

from lensgate.adapters.models.bounded_body import BodyTooLarge, bounded_body, oversized_reply, patch_response_class
from lensgate.adapters.models.environment import api_key, base_url, proxy_schemes
from lensgate.adapters.models.failures import http_failure
from lensgate.adapters.models.provider import ProviderError, Reply, Throttled
from lensgate.domain.calls import FailureKind, ModelEndpoint, Request

# Left to itself, litellm's import fetches files and loads a `.env`, which may be the reviewed repository's.
_BEFORE_IMPORT = {
    "LITELLM_MODE": "PRODUCTION",
    "LITELLM_OFFLINE_MODE": "true",
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",
}

# For other vendors litellm may imitate a schema with a tool, so they get it in the prompt.
_NATIVE_SCHEMAS = {
    "openai",
    "azure",
    "gemini",
    "vertex_ai",
    "ollama_chat",
    "openrouter",
    "hosted_vllm",
    "mistral",
    "xai",
}

# What litellm says of a 200 that it cannot read, which it reports as a 500.
_BAD_BODY = ("no 'choices'", "Invalid response object", "Empty or invalid response")

_FAULTS = {"stop": None, "length": FailureKind.TRUNCATED, "content_filter": FailureKind.REFUSED}
_NORMAL_ENDINGS = {"stop", "end_turn", "stop_sequence", "complete", "eos", "eos_token"}

# These take any name for a model, so litellm cannot know what it supports.
_OPENAI_WIRE = {"openai", "azure", "hosted_vllm", "openrouter"}
_OTHER_CAP_NAME = {"max_tokens": "max_completion_tokens", "max_completion_tokens": "max_tokens"}
_CAP_REJECTED = re.compile(
    r"(Unsupported parameter|Unrecognized request argument supplied): '?max_(completion_)?tokens"
)


class LitellmProvider:
    def __init__(self) -> None:
        os.environ.update(_BEFORE_IMPORT)
        import httpx
        import httpx2
        import litellm
        from litellm._internal_context import is_internal_call

        patch_response_class(httpx.Response)
        patch_response_class(httpx2.Response)
        litellm.suppress_debug_info = True
        # Its default transport, aiohttp, would speak HTTP to a SOCKS proxy.
        litellm.disable_aiohttp_transport = any(scheme.startswith("socks") for scheme in proxy_schemes().values())
        # Its log goes to stdout, and quotes requests and errors unmasked.
        logging.getLogger("LiteLLM").disabled = True
        self._litellm: Any = litellm
        self._internal = is_internal_call
        self._schema_support: dict[tuple[str, str], bool] = {}
        self._cap_names: dict[ModelEndpoint, str] = {}

    async def complete(self, endpoint: ModelEndpoint, request: Request, timeout_s: float) -> Reply:
        """Make one attempt. An endpoint that rejects one name for the reply's cap is given the other from then on.

        Reasoning models take only `max_completion_tokens` and older servers only `max_tokens`, and the name of a
        deployment does not say which it is.
        """
        cap_name = self._cap_name(endpoint)
        try:
            return await self._complete(endpoint, request, timeout_s)
        except ProviderError as error:
            if not _CAP_REJECTED.search(str(error)):
                raise
        self._cap_names[endpoint] = _OTHER_CAP_NAME[cap_name]
        return await self._complete(endpoint, request, timeout_s)

    def _cap_name(self, endpoint: ModelEndpoint) -> str:
        return self._cap_names.get(endpoint, "max_completion_tokens" if endpoint.vendor == "azure" else "max_tokens")

    async def _complete(self, endpoint: ModelEndpoint, request: Request, timeout_s: float) -> Reply:
        bodies: list[object] = []

        def keep_body(details: dict[str, Any]) -> None:
            if details.get("log_event_type") == "post_api_call":
                bodies.append(details.get("original_response"))

        # For a call of its own, litellm builds no logging record, which takes milliseconds and has no reader here.
        unlogged = self._internal.set(True)
        try:
            arguments = self._arguments(endpoint, request)
            arguments["logger_fn"] = keep_body
            async with asyncio.timeout(timeout_s):
                with bounded_body():
                    response = await self._litellm.acompletion(**arguments, timeout=timeout_s)
        except BodyTooLarge:
            return oversized_reply(request)
        except (TimeoutError, self._litellm.Timeout):
            raise TimeoutError from None
        except Exception as error:  # noqa: BLE001 - litellm's errors share no base class
            return self._classify_error(error, responded=bool(bodies))
        finally:
            self._internal.reset(unlogged)
        return _read_response(response, bodies[-1] if bodies else None)

    def _arguments(self, endpoint: ModelEndpoint, request: Request) -> dict[str, Any]:
        schema = {"name": request.schema_name, "strict": True, "schema": request.json_schema}
        response_format = {"type": "json_schema", "json_schema": schema}
        arguments: dict[str, Any] = {"model": endpoint.model, "max_retries": 0}
        arguments[self._cap_name(endpoint)] = request.max_tokens
        if endpoint.effort:
            arguments["reasoning_effort"] = endpoint.effort
            if endpoint.vendor in _OPENAI_WIRE:
                arguments["allowed_openai_params"] = ["reasoning_effort"]
        if request.json_schema and (kind := (endpoint.model, request.schema_name)) not in self._schema_support:
            self._schema_support[kind] = self._takes_schema(endpoint, response_format)
        if request.json_schema and self._schema_support[endpoint.model, request.schema_name]:
            arguments["response_format"] = response_format
        else:
            request = request.with_schema_in_prompt()
        arguments["messages"] = [
            {"role": "system", "content": request.system},
            {"role": "user", "content": request.user},
        ]
        if url := base_url(endpoint):
            arguments["api_base"] = url
        # OpenAI's client insists on a key, even for a server that wants none.
        if key := api_key(endpoint) or ("none" if endpoint.vendor == "openai" else None):
            arguments["api_key"] = key
        if endpoint.vendor == "ollama_chat":
            # Otherwise Ollama cuts the prompt to its own small default window, and says nothing.
            arguments |= {"num_ctx": endpoint.context_tokens, "extra_body": {"truncate": False}}
        return arguments

    def _takes_schema(self, endpoint: ModelEndpoint, response_format: dict[str, Any]) -> bool:
        if endpoint.vendor not in _NATIVE_SCHEMAS or (
            endpoint.vendor == "vertex_ai" and not endpoint.name.startswith("gemini")
        ):
            return False
        # Within those vendors it can still depend on the model or the API version, so ask what litellm would send.
        planned = self._litellm.get_optional_params(
            model=endpoint.name, custom_llm_provider=endpoint.vendor, response_format=response_format, drop_params=True
        )
        return "tools" not in planned and bool({"response_format", "response_mime_type", "format"} & planned.keys())

    def _classify_error(self, error: Exception, *, responded: bool) -> Reply:
        """Raise or return what the HTTP response behind the error means, as litellm changes names and statuses."""
        litellm, causes = self._litellm, list(_causes(error))
        origin = next((each for each in reversed(causes) if _is_http_error(each)), None)
        response: Any = getattr(origin, "response", None)
        message = _error_message(origin, response) if origin else str(error)
        body = response.text if origin and response.is_closed else ""
        failure = http_failure(response.status_code, message, response.headers, body) if origin else None
        # litellm goes by words alone, and so takes Bedrock's "Too many tokens, please wait" for a full window.
        if not isinstance(failure, Throttled):
            if isinstance(error, litellm.ContentPolicyViolationError) or message.startswith("content_filter:"):
                return Reply("", fault=FailureKind.REFUSED, reason=_refusal_reason(body, message))
            if isinstance(error, litellm.ContextWindowExceededError):
                raise ProviderError(FailureKind.TOO_LARGE, str(error)) from None
        if failure:
            raise failure from None
        if any(_is_network_error(each) for each in causes):
            raise ProviderError(FailureKind.TRANSIENT, f"no connection: {causes[-1] or error}") from None
        if responded or any(_is_bad_body(each) for each in causes):
            return Reply("", fault=FailureKind.UNUSABLE)
        status = getattr(error, "status_code", None)
        if isinstance(status, int) and not isinstance(error, litellm.APIConnectionError):
            raise http_failure(status, str(error), getattr(error, "litellm_response_headers", None) or {}) from None
        # What is left was never sent, such as missing credentials.
        raise ProviderError(FailureKind.PERMANENT, str(error).partition("\nTraceback")[0], outage=True) from None

    async def aclose(self) -> None:
        """Do nothing: litellm's clients are shared by the whole process, and it closes them at exit."""


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    seen = set()
    while error and id(error) not in seen:
        seen.add(id(error))
        yield error
        error = error.__cause__ or error.__context__


def _has_base(error: BaseException, *names: str) -> bool:
    """Match a class by name, as httpx and httpx2 are both in use. litellm's subclasses hold made-up responses."""
    kind = type(error)
    return not kind.__module__.startswith("litellm") and any(base.__name__ in names for base in kind.__mro__)


def _is_http_error(error: BaseException) -> bool:
    return _has_base(error, "HTTPStatusError", "APIStatusError")


def _is_network_error(error: BaseException) -> bool:
    return _has_base(error, "TransportError", "ClientError", "APIConnectionError", "ConnectionError")


def _is_bad_body(error: BaseException) -> bool:
    return _has_base(error, "JSONDecodeError") or any(words in str(error) for words in _BAD_BODY)


def _error_message(error: BaseException, response: Any) -> str:
    try:
        match response.json():
            case {"error": {"message": str(message)} as told}:
                return f"{told['code']}: {message}" if told.get("code") else message
    except (ValueError, RuntimeError):
        pass
    return str(response.text if response.is_closed else error)


def _read_response(response: Any, body: object) -> Reply:
    usage = getattr(response, "usage", None)
    text = reason = ""
    fault: FailureKind | None = FailureKind.UNUSABLE
    if response.choices:
        choice, ending = response.choices[0], _stated_ending(body)
        message = choice.message
        refused = getattr(message, "refusal", None) or (message.provider_specific_fields or {}).get("refusal")
        text = message.content if isinstance(message.content, str) else ""
        fault = FailureKind.REFUSED if refused else _FAULTS.get(choice.finish_reason, fault)
        # litellm reports "stop" for an ending that is an error, unknown to it, or missing.
        if ending is not None and ending.lower() not in _NORMAL_ENDINGS:
            fault, reason = fault or FailureKind.UNUSABLE, ending
        if fault is FailureKind.REFUSED:
            reason = _refusal_reason(body, str(refused or reason))
    stated, prompt = getattr(usage, "cost", None), getattr(usage, "prompt_tokens_details", None)
    return Reply(
        text=text,
        input_tokens=_token_count(usage, "prompt_tokens"),
        output_tokens=_token_count(usage, "completion_tokens"),
        cache_read_tokens=_token_count(prompt, "cached_tokens"),
        cache_write_tokens=_token_count(prompt, "cache_write_tokens"),
        cost_usd=stated if isinstance(stated, float) and stated > 0 else None,
        fault=fault,
        reason=reason,
    )


def _decoded(body: object) -> object:
    try:
        return json.loads(body) if isinstance(body, str | bytes) else body
    except (ValueError, RecursionError):
        return None


def _stated_ending(body: object) -> str | None:
    """Return how the provider itself says that the reply ended, or None if the body's format is not known."""
    match _decoded(body):
        case {"choices": [dict(choice), *_]}:
            ending = choice.get("finish_reason")
        case {"candidates": [dict(candidate), *_]}:
            ending = candidate.get("finishReason")
        case {"promptFeedback": {"blockReason": ending}}:
            pass
        case {"stopReason": ending} | {"stop_reason": ending} | {"done_reason": ending} | {"finish_reason": ending}:
            pass
        case {"done": done}:
            ending = "stop" if done else None
        case _:
            return None
    return str(ending or "no finish reason")


def _refusal_reason(body: object, explanation: str) -> str:
    """Return the explanation, after the categories that Claude, Gemini or Azure's content filter names."""
    categories = []
    match _decoded(body):
        case {"stop_details": dict(details)}:
            categories, explanation = [details.get("category")], details.get("explanation") or explanation
        case {"candidates": [{"safetyRatings": list(rated)}, *_]} | {"promptFeedback": {"safetyRatings": list(rated)}}:
            categories = [each.get("category") for each in rated if isinstance(each, dict) and each.get("blocked")]
        case {"choices": [{"content_filter_results": dict(results)}, *_]} | {
            "error": {"innererror": {"content_filter_result": dict(results)}}
        }:
            categories = [name for name, each in results.items() if isinstance(each, dict) and each.get("filtered")]
    return ": ".join(filter(None, [", ".join(str(each) for each in categories if each), str(explanation)]))


def _token_count(usage: object, name: str) -> int:
    count = getattr(usage, name, 0)
    return count if isinstance(count, int) else 0
