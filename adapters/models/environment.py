"""Keys and endpoints that come from the environment. They are read when needed and never stored."""

import os
import re

from lensgate.domain.base import digest
from lensgate.domain.calls import ModelEndpoint

KEY_VARIABLES = {
    "anthropic": ("ANTHROPIC_API_KEY",),
    "openai": ("OPENAI_API_KEY",),
    "gemini": ("GEMINI_API_KEY", "GOOGLE_API_KEY"),
    "deepseek": ("DEEPSEEK_API_KEY",),
    "groq": ("GROQ_API_KEY",),
    "mistral": ("MISTRAL_API_KEY",),
    "openrouter": ("OPENROUTER_API_KEY", "OR_API_KEY"),
    "xai": ("XAI_API_KEY",),
}
"""Vendors that cannot work without a key. Others, such as Bedrock, have several ways to sign in."""

_ENDPOINT_VARIABLES = {
    "anthropic": ("ANTHROPIC_BASE_URL",),
    "ollama_chat": ("OLLAMA_API_BASE",),
    "bedrock": ("AWS_BEDROCK_RUNTIME_ENDPOINT", "AWS_ENDPOINT_URL_BEDROCK_RUNTIME", "AWS_ENDPOINT_URL"),
    "vertex_ai": ("VERTEXAI_API_BASE", "VERTEX_API_BASE"),
}
_SECRET_NAME = re.compile(r"KEY|TOKEN|SECRET|PASSWORD")
_USERINFO = re.compile(r"(?<=://)[^/@]*@")


def _first(names: tuple[str, ...]) -> str | None:
    # A key pasted into a CI secret often ends in a newline.
    return next((value for name in names if (value := os.environ.get(name, "").strip())), None)


def key_variables(endpoint: ModelEndpoint) -> tuple[str, ...]:
    return (endpoint.api_key_env,) if endpoint.api_key_env else KEY_VARIABLES.get(endpoint.vendor, ())


def api_key(endpoint: ModelEndpoint) -> str | None:
    return _first(key_variables(endpoint))


def has_key(vendor: str) -> bool:
    return _first(KEY_VARIABLES[vendor]) is not None


def base_url_variables(vendor: str) -> tuple[str, ...]:
    return _ENDPOINT_VARIABLES.get(vendor, (f"{vendor.upper()}_BASE_URL", f"{vendor.upper()}_API_BASE"))


def base_url(endpoint: ModelEndpoint) -> str | None:
    """None means the vendor's own."""
    return endpoint.api_base or _first(base_url_variables(endpoint.vendor))


def base_url_digest(endpoint: ModelEndpoint) -> str:
    """Tells apart the endpoints that the environment may choose, without recording them."""
    url = None if endpoint.api_base else base_url(endpoint)
    return digest(_USERINFO.sub("", url).rstrip("/"), length=16) if url else ""


def credentials(endpoint: ModelEndpoint) -> set[str]:
    """Values that an error may echo and that must not be kept, whether or not they look like secrets."""
    found = {value.strip() for name, value in os.environ.items() if _SECRET_NAME.search(name) and len(value) >= 12}
    found.add(api_key(endpoint) or "")
    if userinfo := _USERINFO.search(base_url(endpoint) or ""):
        found.add(userinfo[0][:-1].rpartition(":")[2])
    return found - {""}
