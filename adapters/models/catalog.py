"""From a model's name to its endpoint. Nothing here imports a provider or uses the network."""

import os
import re
import shutil
from collections.abc import Mapping
from difflib import get_close_matches
from importlib.util import find_spec
from pathlib import Path
from typing import Literal
from urllib.parse import urlsplit

from lensgate.adapters.models import environment, local_files, prices
from lensgate.domain.calls import ModelEndpoint
from lensgate.domain.errors import UsageError
from lensgate.domain.settings import Config, ModelSettings

UNKNOWN_WINDOW = 32_768
UNKNOWN_OUTPUT = 8192

FIRST_CHOICE = "anthropic/claude-sonnet-5-5"
_DEFAULTS = (FIRST_CHOICE, "openai/gpt-6.2-sol", "gemini/gemini-3.8-flash")

NO_MODEL_REMEDY = (
    "Set ANTHROPIC_API_KEY, OPENAI_API_KEY or GEMINI_API_KEY, or name a model with --model: ollama_chat/NAME (a local "
    "Ollama), local/HUB_ID (embedded), command/NAME (a program of yours) or any litellm name. "
    "`lensgate review --dry-run` and `lensgate demo` need no key."
)

_OWN_PROVIDERS: tuple[Literal["anthropic", "local", "command"], ...] = ("anthropic", "local", "command")
_COMMON_VENDORS = (*_OWN_PROVIDERS, "openai", "gemini", "ollama_chat", "openrouter", "bedrock", "vertex_ai")
_NAME = re.compile(r"local/[^\x00-\x1f]+|[a-z][a-z0-9_-]*/[!-.0-~][!-~]*")


def default_model(config: Config) -> str | None:
    """The one that is named, or else the first that has a key and is not forbidden."""
    keyed = (model for model in _DEFAULTS if environment.has_key(model.partition("/")[0]))
    return config.models.get("default") or next(filter(config.allows, keyed), None)


def resolve_endpoint(model: str, settings: Mapping[str, ModelSettings]) -> tuple[ModelEndpoint, list[str]]:
    """The endpoint, and notices about what had to be assumed."""
    full = _full_name(model)
    own = settings.get(model) or settings.get(full) or ModelSettings()
    vendor, _, name = full.partition("/")
    api_base = _without_credentials(own.api_base, model)
    row: prices.Row = {}
    if vendor == "local":
        folder = local_files.named_folder(name)
        api_base = str(folder) if folder else None
        row = {"max_input_tokens": local_files.window(name)}
    elif vendor != "command":
        row = prices.look_up(vendor, name)
    window = own.context_tokens or row.get("max_input_tokens")
    endpoint = ModelEndpoint(
        model=full,
        provider=next((kind for kind in _OWN_PROVIDERS if kind == vendor), "litellm"),
        context_tokens=window or UNKNOWN_WINDOW,
        max_output_tokens=own.max_output_tokens or row.get("max_output_tokens") or UNKNOWN_OUTPUT,
        # A program may be an agent with tools of its own, unless its owner says otherwise.
        isolation=own.isolation or ("behavioral" if vendor == "command" else "tool-free"),
        price=own.price or prices.price_of(row),
        api_base=api_base,
        api_key_env=own.api_key_env,
        command=own.command,
    )
    assumed = f"The context window of {full} is unknown and taken as {UNKNOWN_WINDOW:,} tokens."
    notices = [] if window else [f"{assumed} Set `context_tokens` for it in the configuration."]
    return endpoint.model_copy(update={"url_digest": environment.base_url_digest(endpoint)}), notices


def _full_name(model: str) -> str:
    if "/" not in model and (vendor := prices.vendor_of(model)):
        model = f"{vendor}/{model}"
    if not _NAME.fullmatch(model):
        raise UsageError(f"{model!r} is not a model's name.", f"Write PROVIDER/NAME, such as {FIRST_CHOICE}.")
    vendor, _, name = model.partition("/")
    # litellm routes a few vendors that its tables leave out, so only a near miss is refused.
    known = vendor in _OWN_PROVIDERS or vendor in prices.vendors()
    if not known and (meant := get_close_matches(vendor, _COMMON_VENDORS, 1, 0.82)):
        raise UsageError(f"There is no provider named {vendor!r}.", f"Did you mean {meant[0]}/{name}?")
    # litellm's `ollama/` route has no system message and cannot refuse a prompt that it would cut.
    return re.sub(r"^ollama/", "ollama_chat/", model)


def _without_credentials(url: str | None, model: str) -> str | None:
    """Routes are stored with each run."""
    if url and re.search(r"://[^/]*@|\?", url):
        raise UsageError(
            f"The `api_base` of {model} has a user name, a password or a query.",
            "Give the plain URL, and name the variable that holds the key in `api_key_env`.",
        )
    return url


def endpoint_problem(endpoint: ModelEndpoint) -> str | None:
    """Why no call on this endpoint could work, with the remedy."""
    if endpoint.provider == "local":
        return _local_problem(endpoint)
    if endpoint.provider == "command":
        return _command_problem(endpoint)
    url, key, variables = (
        environment.base_url(endpoint),
        environment.api_key(endpoint),
        environment.key_variables(endpoint),
    )
    if url and not _is_http(url):
        place = "`api_base`" if endpoint.api_base else " or ".join(environment.base_url_variables(endpoint.vendor))
        return f"The endpoint of {endpoint.model} is not an http(s) URL. Correct {place}."
    if key and not (key.isascii() and key.isprintable()):
        return f"{variables[0]} holds characters that no key has. Copy the key again."
    keyless = url and endpoint.vendor == "openai" and not endpoint.api_key_env
    if variables and not key and not keyless:
        return f"{endpoint.model} needs a key. Set {variables[0]}, or choose another model with --model."
    return None


def _is_http(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False


def _local_problem(endpoint: ModelEndpoint) -> str | None:
    if not (find_spec("mistralrs") and find_spec("huggingface_hub")):
        return f"{endpoint.model} needs the `local` extra. Run: {local_files.install_command()}"
    if endpoint.api_base and not Path(endpoint.api_base, "config.json").is_file():
        return f"{endpoint.api_base} holds no model: it has no config.json. Name a model's folder or its Hub id."
    return None


def _command_problem(endpoint: ModelEndpoint) -> str | None:
    if not endpoint.command:
        return f"{endpoint.model} has no program. Set its `command` in your own configuration file."
    program = os.path.expanduser(endpoint.command[0])  # noqa: PTH111 - Path would drop a leading `./`
    if os.sep in program and not Path(program).is_absolute():
        return f"{endpoint.model} names {program} by a relative path, but runs in an empty folder. Give the full path."
    if not shutil.which(program):
        return f"{endpoint.model} runs {program}, which is missing or not executable. Install it or correct `command`."
    return None
