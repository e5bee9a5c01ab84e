"""Keys and endpoints that come from the environment. They are read when needed and never stored."""

import os
import re

from lensgate.domain.base import digest
from lensgate.domain.calls import Route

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


def key_variables(route: Route) -> tuple[str, ...]:
    return (route.api_key_env,) if route.api_key_env else KEY_VARIABLES.get(route.vendor, ())


def api_key(route: Route) -> str | None:
    return _first(key_variables(route))


def has_key(vendor: str) -> bool:
    return _first(KEY_VARIABLES[vendor]) is not None


def endpoint_variables(vendor: str) -> tuple[str, ...]:
    return _ENDPOINT_VARIABLES.get(vendor, (f"{vendor.upper()}_BASE_URL", f"{vendor.upper()}_API_BASE"))


def base_url(route: Route) -> str | None:
    """None means the vendor's own."""
    return route.api_base or _first(endpoint_variables(route.vendor))


def endpoint_digest(route: Route) -> str:
    """Tells apart the endpoints that the environment may choose, without recording them."""
    url = None if route.api_base else base_url(route)
    return digest(_USERINFO.sub("", url).rstrip("/"), length=16) if url else ""


def credentials(route: Route) -> set[str]:
    """Values that an error may echo and that must not be kept, whether or not they look like secrets."""
    found = {value.strip() for name, value in os.environ.items() if _SECRET_NAME.search(name) and len(value) >= 12}
    found.add(api_key(route) or "")
    if userinfo := _USERINFO.search(base_url(route) or ""):
        found.add(userinfo[0][:-1].rpartition(":")[2])
    return found - {""}
