"""A model that runs inside this process, through mistral.rs."""

import asyncio
import json
import os
import threading
import time
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import Any

from lensgate.adapters.models.local_files import cached_folder
from lensgate.adapters.models.provider import ProviderError, Reply
from lensgate.domain.calls import FailureKind, ModelEndpoint, Request

Schema = dict[str, Any]

_LENGTHS = (400, 300, 240, 200, 160, 120, 80, 60, 40, 24, 16)
_TOKENS_PER_ITEM = 1024
_LARGEST_NUMBER = 9_999_999
_YES_OR_NO = {"type": "boolean"}
_LEFT_OUT = ("replacement", "replaces")
"""A length bound cuts a string off, and code that is cut off may still parse."""


_FILES = ["*.json", "*.safetensors", "*.jinja", "merges.txt", "tokenizer.model"]

# One generation already uses every core.
_ONE_AT_A_TIME = threading.Lock()


class LocalProvider:
    async def complete(self, endpoint: ModelEndpoint, request: Request, timeout_s: float) -> Reply:
        begun, done = Future[None](), Future[Reply]()
        # A generation cannot be interrupted. On a daemon thread, Ctrl-C need not wait for it.
        threading.Thread(target=_load_and_generate, args=(endpoint, request, begun, done), daemon=True).start()
        arrived = time.monotonic()
        await asyncio.wrap_future(begun)
        waited_s = time.monotonic() - arrived
        async with asyncio.timeout(timeout_s):
            return replace(await asyncio.wrap_future(done), waited_s=waited_s)

    async def aclose(self) -> None:
        """Do nothing: the model stays loaded for the life of the process."""


def _open(folder: str) -> Any:
    os.environ["RUST_LOG"] = "off"  # Its log goes to stdout, which belongs to the result.
    # Idle workers otherwise spin, which on a busy machine starves the one that has work and halves the speed.
    os.environ.setdefault("CANDLE_BARRIER_POOL_SPIN_LIMIT", "0")
    import mistralrs

    # On a CPU, the 16-bit and quantised types are all slower.
    which: Any = mistralrs.Which.Plain(model_id=folder, dtype=mistralrs.ModelDType.F32)
    return mistralrs.Runner(which=which, max_seqs=1)


@cache
def _runner(hub_id: str, folder: str | None) -> Any:
    if folder:
        return _open(folder)
    if (cached := cached_folder(hub_id)) and any(cached.glob("*.safetensors")):
        with suppress(ValueError):  # An interrupted download is completed below.
            return _open(str(cached))
    from huggingface_hub import snapshot_download

    return _open(snapshot_download(hub_id, allow_patterns=_FILES, ignore_patterns=["*/*"]))


def _generate(runner: Any, request: Request) -> Reply:
    from mistralrs import ChatCompletionRequest

    # Free whitespace would let the model pad its JSON without end.
    grammar = bounded_schema(request.json_schema, request.max_tokens) | {"x-guidance": {"whitespace_flexible": False}}
    asked = ChatCompletionRequest(
        model="default",
        messages=[{"role": "system", "content": request.system}, {"role": "user", "content": request.user}],
        max_tokens=request.max_tokens,
        grammar_type="json_schema",
        grammar=json.dumps(grammar),
    )
    response = runner.send_chat_completion_request(asked)
    choice, usage = response.choices[0], response.usage
    fault = {"stop": None, "length": FailureKind.TRUNCATED}.get(choice.finish_reason, FailureKind.UNUSABLE)
    return Reply(choice.message.content or "", usage.prompt_tokens, usage.completion_tokens, fault=fault)


def _load_and_generate(endpoint: ModelEndpoint, request: Request, begun: Future[None], done: Future[Reply]) -> None:
    """Run one call, and report any failure through its futures, even a Rust panic, which is no `Exception`."""
    with _ONE_AT_A_TIME:
        if not begun.set_running_or_notify_cancel():
            return
        try:
            runner = _runner(endpoint.name, endpoint.api_base)
        except BaseException as error:  # noqa: BLE001
            detail = f"{endpoint.name} could not be downloaded or loaded: {error}"
            begun.set_exception(ProviderError(FailureKind.PERMANENT, detail, outage=True))
            return
        done.set_running_or_notify_cancel()
        begun.set_result(None)
        try:
            done.set_result(_generate(runner, request))
        except BaseException as error:  # noqa: BLE001
            kind = FailureKind.TOO_LARGE if "sequence length is greater" in str(error) else FailureKind.PERMANENT
            done.set_exception(ProviderError(kind, str(error)))


def bounded_schema(schema: Schema, max_tokens: int) -> Schema:
    """Return the schema with the loosest size bounds that fit `max_tokens`, or failing that the tightest."""
    items = max(max_tokens // _TOKENS_PER_ITEM, 1)
    choices = [(length, items) for length in _LENGTHS if length >= 80] + [(length, 1) for length in _LENGTHS]
    for length, count in choices:
        result = _with_bounds(schema, length, count)
        if _max_tokens(result) <= max_tokens:
            break
    return result


def _with_bounds(node: Schema, length: int, items: int) -> Schema:
    node = dict(node)
    if _YES_OR_NO in node.get("anyOf", ()):
        return _YES_OR_NO  # A small model may pick null at random, and a vote of null must be asked again.
    if "anyOf" in node:
        node["anyOf"] = [_with_bounds(option, length, items) for option in node["anyOf"]]
    elif "properties" in node:
        node["required"] = [name for name in node["properties"] if name not in _LEFT_OUT]
        node["properties"] = {name: _with_bounds(node["properties"][name], length, items) for name in node["required"]}
    elif "items" in node:
        node |= {"items": _with_bounds(node["items"], length, items), "maxItems": items}
    elif "enum" not in node and node.get("type") == "string":
        node["maxLength"] = length
    elif "enum" not in node and node.get("type") == "integer":
        node |= {"minimum": 0, "maximum": _LARGEST_NUMBER}
    return node


def _max_tokens(node: Schema) -> int:
    """Return the length of the longest valid reply, at one token a character, which a weak model can reach."""
    if "anyOf" in node:
        return max(map(_max_tokens, node["anyOf"]))
    if "enum" in node:
        return max(len(str(value)) for value in node["enum"]) + 2
    if "properties" in node:
        return 2 + sum(len(name) + 4 + _max_tokens(each) for name, each in node["properties"].items())
    if "items" in node:
        return 2 + int(node["maxItems"]) * (_max_tokens(node["items"]) + 1)
    return int(node.get("maxLength", 6)) + 2
