"""Ask an Ollama server for a model's context window."""

from lensgate.adapters.models.environment import api_key, base_url
from lensgate.domain.calls import ModelEndpoint

DEFAULT_URL = "http://localhost:11434"
_TIMEOUT_S = 5


def context_window(endpoint: ModelEndpoint) -> int | None:
    """Return the window, or None if the server does not say. Only the model's name is sent."""
    import httpx

    url = (base_url(endpoint) or DEFAULT_URL).rstrip("/").removesuffix("/api/chat")
    headers = {"Authorization": f"Bearer {key}"} if (key := api_key(endpoint)) else {}
    try:
        shown = httpx.post(f"{url}/api/show", json={"model": endpoint.name}, headers=headers, timeout=_TIMEOUT_S)
        info = shown.raise_for_status().json()["model_info"]
        window = info[f"{info['general.architecture']}.context_length"]
    except (httpx.HTTPError, httpx.InvalidURL, ValueError, KeyError, TypeError):
        return None
    return window if isinstance(window, int) and window > 0 else None
