"""Resolve a model's name to its endpoint, without loading a provider's SDK."""

import re
from collections.abc import Mapping

from lensgate.adapters.models import environment, ollama, prices
from lensgate.adapters.models.registry import PROVIDERS, provider_for
from lensgate.domain.calls import Effort, ModelEndpoint
from lensgate.domain.errors import UsageError
from lensgate.domain.settings import Config, ModelSettings
from lensgate.domain.text import closest_match

UNKNOWN_WINDOW = 32_768
UNKNOWN_OUTPUT = 8192
_EFFORT_TOKENS: dict[Effort | None, int] = {
    "low": 16_000,
    "medium": 16_000,
    "high": 32_000,
    "xhigh": 64_000,
    "max": 64_000,
}

PREFERRED_MODEL = "anthropic/claude-sonnet-5-5"
_DEFAULTS = (PREFERRED_MODEL, "openai/gpt-6.2-sol", "gemini/gemini-3.8-flash")

NO_MODEL_REMEDY = (
    "Set ANTHROPIC_API_KEY, OPENAI_API_KEY or GEMINI_API_KEY, or name a model with --model: ollama_chat/NAME (a local "
    "Ollama), local/HUB_ID (embedded), command/NAME (a program of yours) or any litellm name. "
    "`lensgate review --dry-run` and `lensgate demo` need no key."
)

_COMMON_LITELLM_VENDORS = ("openai", "gemini", "ollama_chat", "openrouter", "bedrock", "vertex_ai")
_PREFIX = re.compile(r"[a-z][a-z0-9_-]*")


def default_model(config: Config) -> str | None:
    """Return the configured default, or else the first built-in one that has a key and is not forbidden."""
    keyed = (model for model in _DEFAULTS if environment.has_key(model.partition("/")[0]))
    return config.models.get("default") or next(filter(config.allows, keyed), None)


def resolve_endpoint(
    model: str, settings: Mapping[str, ModelSettings], *, ask_server: bool = False
) -> tuple[ModelEndpoint, list[str]]:
    """Return the model's endpoint, and notices about what had to be assumed. Only `ask_server` uses the network."""
    full = _full_name(model)
    own = settings.get(model) or settings.get(full) or ModelSettings()
    _refuse_credentials(own.api_base, model)
    provider = provider_for(full.partition("/")[0])
    _refuse_effort(own.effort, PROVIDERS[provider].efforts, model)
    own = own.model_copy(update={"reply_tokens": own.reply_tokens or _EFFORT_TOKENS.get(own.effort)})
    own = PROVIDERS[provider].fill_settings(full, own)
    endpoint = ModelEndpoint(
        model=full,
        provider=provider,
        context_tokens=own.context_tokens or UNKNOWN_WINDOW,
        max_output_tokens=own.max_output_tokens or max(UNKNOWN_OUTPUT, own.reply_tokens or 0),
        min_reply_tokens=own.reply_tokens or 0,
        effort=own.effort,
        isolation=own.isolation or PROVIDERS[provider].isolation,
        price=own.price,
        api_base=own.api_base,
        api_key_env=own.api_key_env,
        command=own.command,
        allow_tools=own.allow_tools,
    )
    window = own.context_tokens
    if not window and ask_server and endpoint.vendor == "ollama_chat" and (window := ollama.context_window(endpoint)):
        sizes = {"context_tokens": window, "max_output_tokens": own.max_output_tokens or window}
        endpoint = endpoint.model_copy(update=sizes)
    assumed = f"The context window of {full} is unknown and taken as {UNKNOWN_WINDOW:,} tokens."
    notices = [] if window else [f"{assumed} Set `context_tokens` for it in the configuration."]
    return endpoint.model_copy(update={"url_digest": environment.base_url_digest(endpoint)}), notices


def endpoint_problem(endpoint: ModelEndpoint) -> str | None:
    """Return why no call to this endpoint could work, with the remedy, or None."""
    if spec := PROVIDERS.get(endpoint.provider):
        return spec.find_problem(endpoint)
    return f"{endpoint.model} needs the provider {endpoint.provider!r}, which this lensgate lacks. Upgrade lensgate."


def _full_name(model: str) -> str:
    if "/" not in model and (vendor := prices.vendor_of(model)):
        model = f"{vendor}/{model}"
    vendor, _, name = model.partition("/")
    spec = PROVIDERS[provider_for(vendor)]
    if not (_PREFIX.fullmatch(vendor) and re.fullmatch(spec.name_pattern, name)):
        raise UsageError(f"{model!r} is not a model's name.", f"Write PROVIDER/NAME, such as {PREFERRED_MODEL}.")
    # litellm serves a few vendors that its tables leave out, so only a near miss is refused.
    prefixes = [each.prefix for each in PROVIDERS.values() if each.prefix]
    known = vendor in prefixes or vendor in prices.vendors()
    if not known and (meant := closest_match(vendor, [*prefixes, *_COMMON_LITELLM_VENDORS], 0.82)):
        raise UsageError(f"There is no provider named {vendor!r}.", f"Did you mean {meant}/{name}?")
    # litellm's `ollama/` prefix sends no system message and cannot refuse a prompt that it would cut.
    return re.sub(r"^ollama/", "ollama_chat/", model)


def _refuse_effort(effort: Effort | None, known: tuple[Effort, ...], model: str) -> None:
    if effort and effort not in known:
        remedy = f"Use one of {', '.join(known)}." if known else "Remove it from `model_settings`."
        raise UsageError(f"{model} does not take `effort: {effort}`.", remedy)


def _refuse_credentials(url: str | None, model: str) -> None:
    """Refuse a URL that may hold credentials, since endpoints are stored with each run."""
    if url and re.search(r"://[^/]*@|\?", url):
        raise UsageError(
            f"The `api_base` of {model} has a user name, a password or a query.",
            "Give the plain URL, and name the variable that holds the key in `api_key_env`.",
        )
