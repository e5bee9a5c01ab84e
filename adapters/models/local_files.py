"""Find and check an embedded model's files, without importing the libraries that run it."""

import json
import os
import sys
from importlib.metadata import PackageNotFoundError, distribution
from importlib.util import find_spec
from pathlib import Path

from lensgate.domain.calls import ModelEndpoint
from lensgate.domain.settings import ModelSettings

_KNOWN_WINDOWS = {f"HuggingFaceTB/SmolLM2-{size}-Instruct": 8192 for size in ("135M", "360M", "1.7B")}
_INSTALLERS = {"pipx_metadata.json": "pipx install --force", "uv-receipt.toml": "uv tool install"}


def fill_settings(model: str, settings: ModelSettings) -> ModelSettings:
    """Add the model's context window, and set `api_base` to its folder if it is named by one."""
    name = model.partition("/")[2]
    folder, tokens = _named_folder(name), settings.context_tokens or _context_window(name)
    return settings.model_copy(update={"api_base": str(folder) if folder else None, "context_tokens": tokens})


def find_problem(endpoint: ModelEndpoint) -> str | None:
    if not (find_spec("mistralrs") and find_spec("huggingface_hub")):
        return f"{endpoint.model} needs the `local` extra. Run: {_install_command()}"
    if endpoint.api_base and not Path(endpoint.api_base, "config.json").is_file():
        return f"{endpoint.api_base} holds no model: it has no config.json. Name a model's folder or its Hub id."
    return None


def _named_folder(name: str) -> Path | None:
    """Return the folder if `name` is an explicit path. Otherwise a reviewed folder could shadow a Hub id."""
    path = Path(os.path.expanduser(name))  # noqa: PTH111 - Path.expanduser raises for an unknown user
    return path.resolve() if path.is_absolute() or name.startswith((".", "~")) else None


def cached_folder(hub_id: str) -> Path | None:
    """Return the model's folder in the Hugging Face cache, if it has one."""
    caches = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache")
    hub = os.environ.get("HF_HUB_CACHE") or Path(os.environ.get("HF_HOME") or caches / "huggingface", "hub")
    repository = Path(hub).expanduser() / f"models--{hub_id.replace('/', '--')}"
    try:
        return repository / "snapshots" / (repository / "refs" / "main").read_text().strip()
    except OSError:
        return None


def _context_window(name: str) -> int | None:
    if folder := _named_folder(name) or cached_folder(name):
        try:
            config = json.loads((folder / "config.json").read_bytes())
            return int(config.get("text_config", config)["max_position_embeddings"])
        except (OSError, ValueError, KeyError, TypeError, AttributeError):
            pass
    return _KNOWN_WINDOWS.get(name)


def _install_command() -> str:
    """Return the command that installs the `local` extra from this copy's source, as lensgate is not on PyPI."""
    try:
        origin = json.loads(distribution("lensgate").read_text("direct_url.json") or "{}")
    except PackageNotFoundError:
        origin = {}
    if "url" not in origin:
        return f"{_installer()} '.[local]' (in a checkout of lensgate)"
    vcs = origin.get("vcs_info")
    url = f"{vcs['vcs']}+{origin['url']}@{vcs['commit_id']}" if vcs else origin["url"]
    return f"{_installer()} 'lensgate[local] @ {url}'"


def _installer() -> str:
    """Return the tool that installed this copy. The `pip` on PATH does not reach a pipx or `uv tool` environment."""
    return next((command for mark, command in _INSTALLERS.items() if Path(sys.prefix, mark).exists()), "pip install")
