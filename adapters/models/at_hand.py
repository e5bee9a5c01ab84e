"""Find the models that need no key on this machine, without calling one."""

import os

import httpx

from lensgate.adapters.models.agent_programs import installed_programs
from lensgate.adapters.models.ollama import DEFAULT_URL


def models_at_hand() -> dict[str, str]:
    """Return each model that a mandatory lens could use, with what it costs, best first."""
    programs = [program for program in installed_programs() if program.isolation == "tool-free"]
    found = {program.model: f"on your {program.title} plan" for program in programs}
    if name := _largest_ollama_model():
        found[f"ollama_chat/{name}"] = "to your Ollama"
    return found


def _largest_ollama_model() -> str | None:
    url = (os.environ.get("OLLAMA_API_BASE") or DEFAULT_URL).rstrip("/")
    try:
        models = httpx.get(f"{url}/api/tags", timeout=1, trust_env=False).json()["models"]
        chat = [each for each in models if "embed" not in each["name"]]
        return str(max(chat, key=lambda each: each["size"])["name"])
    except (httpx.HTTPError, httpx.InvalidURL, ValueError, LookupError, TypeError):
        return None
