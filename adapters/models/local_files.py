"""Finding an embedded model's files, without importing the libraries that run it."""

import json
import os
import sys
from importlib.metadata import PackageNotFoundError, distribution
from pathlib import Path

_KNOWN_WINDOWS = {f"HuggingFaceTB/SmolLM2-{size}-Instruct": 8192 for size in ("135M", "360M", "1.7B")}
_TOOLS = {"pipx_metadata.json": "pipx install --force", "uv-receipt.toml": "uv tool install"}


def named_folder(name: str) -> Path | None:
    """Only an explicit path is a folder, or a reviewed change could add one that shadows a Hub id."""
    path = Path(os.path.expanduser(name))  # noqa: PTH111 - Path.expanduser raises for an unknown user
    return path.resolve() if path.is_absolute() or name.startswith((".", "~")) else None


def downloaded(hub_id: str) -> Path | None:
    """The model's folder in the Hugging Face cache, if it has one."""
    caches = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache")
    hub = os.environ.get("HF_HUB_CACHE") or Path(os.environ.get("HF_HOME") or caches / "huggingface", "hub")
    repository = Path(hub).expanduser() / f"models--{hub_id.replace('/', '--')}"
    try:
        return repository / "snapshots" / (repository / "refs" / "main").read_text().strip()
    except OSError:
        return None


def window(name: str) -> int | None:
    if folder := named_folder(name) or downloaded(name):
        try:
            config = json.loads((folder / "config.json").read_bytes())
            return int(config.get("text_config", config)["max_position_embeddings"])
        except (OSError, ValueError, KeyError, TypeError, AttributeError):
            pass
    return _KNOWN_WINDOWS.get(name)


def install_command() -> str:
    """lensgate is not on PyPI, so the extra comes from wherever this copy came from."""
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
    """pipx and `uv tool` keep an environment of their own, which the `pip` on PATH would not reach."""
    return next((command for mark, command in _TOOLS.items() if Path(sys.prefix, mark).exists()), "pip install")
