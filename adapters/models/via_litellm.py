"""Every other hosted or served model, through litellm."""

import asyncio
import logging
import os
from collections.abc import Iterator
from typing import Any

from lensgate.adapters.models.bounded_body import BodyTooLarge, bounded_body, oversized_reply, patch_response_class
from lensgate.adapters.models.environment import api_key, base_url
from lensgate.adapters.models.failures import http_failure
from lensgate.adapters.models.provider import ProviderError, Reply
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
        # Its log goes to stdout, and quotes requests and errors unmasked.
        logging.getLogger("LiteLLM").disabled = True
        self._litellm: Any = litellm
        self._internal = is_internal_call
        self._schema_support: dict[tuple[str, str], bool] = {}

    async def complete(self, endpoint: ModelEndpoint, request: Request, timeout_s: float) -> Reply:
        steps: set[str | None] = set()
        # For a call of its own, litellm builds no logging record, which takes milliseconds and has no reader here.
        unlogged = self._internal.set(True)
        try:
            arguments = self._arguments(endpoint, request)
            arguments["logger_fn"] = lambda details: steps.add(details.get("log_event_type"))
            async with asyncio.timeout(timeout_s):
                with bounded_body():
                    response = await self._litellm.acompletion(**arguments, timeout=timeout_s)
        except BodyTooLarge:
            return oversized_reply(request)
        except (TimeoutError, self._litellm.Timeout):
            raise TimeoutError from None
        except Exception as error:  # noqa: BLE001 - litellm's errors share no base class
            return self._classify_error(error, responded="post_api_call" in steps)
        finally:
            self._internal.reset(unlogged)
        return _read_response(response)

    def _arguments(self, endpoint: ModelEndpoint, request: Request) -> dict[str, Any]:
        schema = {"name": request.schema_name, "strict": True, "schema": request.json_schema}
        response_format = {"type": "json_schema", "json_schema": schema}
        arguments: dict[str, Any] = {"model": endpoint.model, "max_tokens": request.max_tokens, "max_retries": 0}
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
        if isinstance(error, litellm.ContentPolicyViolationError):
            return Reply("", fault=FailureKind.REFUSED)
        if isinstance(error, litellm.ContextWindowExceededError):
            raise ProviderError(FailureKind.TOO_LARGE, str(error)) from None
        if origin := next((each for each in reversed(causes) if _is_http_error(each)), None):
            response: Any = getattr(origin, "response")  # noqa: B009 - httpx and the SDKs each have their own class
            raise http_failure(response.status_code, _error_message(origin, response), response.headers) from None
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


def _read_response(response: Any) -> Reply:
    usage = getattr(response, "usage", None)
    text = ""
    fault: FailureKind | None = FailureKind.UNUSABLE
    if response.choices:
        message = response.choices[0].message
        refused = getattr(message, "refusal", None) or (message.provider_specific_fields or {}).get("refusal")
        text = message.content if isinstance(message.content, str) else ""
        fault = FailureKind.REFUSED if refused else _FAULTS.get(response.choices[0].finish_reason, fault)
    stated = getattr(usage, "cost", None)
    return Reply(
        text=text,
        input_tokens=_token_count(usage, "prompt_tokens"),
        output_tokens=_token_count(usage, "completion_tokens"),
        cache_read_tokens=_token_count(getattr(usage, "prompt_tokens_details", None), "cached_tokens"),
        cache_write_tokens=_token_count(usage, "cache_creation_input_tokens"),
        cost_usd=stated if isinstance(stated, float) and stated > 0 else None,
        fault=fault,
    )


def _token_count(usage: object, name: str) -> int:
    count = getattr(usage, name, 0)
    return count if isinstance(count, int) else 0
