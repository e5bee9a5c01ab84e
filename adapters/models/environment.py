"""Read and check the keys and base URLs in the environment. They are read when needed and never stored."""

import os
import re
from urllib.parse import urlsplit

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

_URL_VARIABLES = {
    "anthropic": ("ANTHROPIC_BASE_URL",),
    "claude-code": ("ANTHROPIC_BASE_URL",),
    "gemini-cli": ("GOOGLE_GEMINI_BASE_URL",),
    "ollama_chat": ("OLLAMA_API_BASE",),
    "bedrock": ("AWS_BEDROCK_RUNTIME_ENDPOINT", "AWS_ENDPOINT_URL_BEDROCK_RUNTIME", "AWS_ENDPOINT_URL"),
    "vertex_ai": ("VERTEXAI_API_BASE", "VERTEX_API_BASE"),
}
_PROXY_VARIABLES = ("all_proxy", "https_proxy", "http_proxy")
_SECRET_NAME = re.compile(r"KEY|TOKEN|SECRET|PASSWORD")
_USERINFO = re.compile(r"(?<=://)[^/@]*@")


def _first_set(names: tuple[str, ...]) -> str | None:
    # A key pasted into a CI secret often ends in a newline.
    return next((value for name in names if (value := os.environ.get(name, "").strip())), None)


def key_variables(endpoint: ModelEndpoint) -> tuple[str, ...]:
    return (endpoint.api_key_env,) if endpoint.api_key_env else KEY_VARIABLES.get(endpoint.vendor, ())


def api_key(endpoint: ModelEndpoint) -> str | None:
    return _first_set(key_variables(endpoint))


def has_key(vendor: str) -> bool:
    return _first_set(KEY_VARIABLES[vendor]) is not None


def base_url_variables(vendor: str) -> tuple[str, ...]:
    return _URL_VARIABLES.get(vendor, (f"{vendor.upper()}_BASE_URL", f"{vendor.upper()}_API_BASE"))


def base_url(endpoint: ModelEndpoint) -> str | None:
    """Return the URL from the settings or the environment, or None for the vendor's default."""
    return endpoint.api_base or _first_set(base_url_variables(endpoint.vendor))


def base_url_digest(endpoint: ModelEndpoint) -> str:
    """Return a digest of the URL that the environment sets, to tell URLs apart without recording them."""
    url = None if endpoint.api_base else base_url(endpoint)
    return digest(_USERINFO.sub("", url).rstrip("/"), length=16) if url else ""


def credentials(endpoint: ModelEndpoint) -> set[str]:
    """Return the values to mask if an error echoes them, whether or not they look like secrets."""
    found = {value.strip() for name, value in os.environ.items() if _SECRET_NAME.search(name) and len(value) >= 12}
    found.add(api_key(endpoint) or "")
    if userinfo := _USERINFO.search(base_url(endpoint) or ""):
        found.add(userinfo[0][:-1].rpartition(":")[2])
    return found - {""}


def proxy_schemes() -> dict[str, str]:
    """Return the scheme of each proxy that the environment names, by its variable."""
    proxies = ((name, url) for name, url in os.environ.items() if name.lower() in _PROXY_VARIABLES and url)
    return {name: url.partition("://")[0].lower() if "://" in url else "http" for name, url in proxies}


def find_problem(endpoint: ModelEndpoint) -> str | None:
    """Return what is wrong with a hosted model's URL, key or proxy, with the remedy, or None."""
    url, key, variables = (base_url(endpoint), api_key(endpoint), key_variables(endpoint))
    if url and not _is_http(url):
        place = "`api_base`" if endpoint.api_base else " or ".join(base_url_variables(endpoint.vendor))
        return f"The endpoint of {endpoint.model} is not an http(s) URL. Correct {place}."
    if key and not (key.isascii() and key.isprintable()):
        return f"{variables[0]} holds characters that no key has. Copy the key again."
    for name, scheme in proxy_schemes().items():
        if scheme not in ("http", "https", "socks5", "socks5h"):
            return f"{name} names a kind of proxy that cannot be used. Start it with http://, https:// or socks5://."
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
