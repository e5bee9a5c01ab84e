"""Allow-lists for what a deployment's parameters may name, and how a schedule overrides them.

The patterns also go into the deployments' schemas, so that the server refuses a bad value before it stores it.
"""

import re
from collections.abc import Mapping
from typing import Any

from lensgate.domain.errors import UsageError

_HOST = r"[A-Za-z0-9][A-Za-z0-9.-]*"
_USER = r"[A-Za-z0-9_][A-Za-z0-9._-]*@"
_PATH = r"[A-Za-z0-9_.~/][A-Za-z0-9_.~/+%-]*"
_FOLDER = r"/[^\x00-\x1f]*"

PROTOCOLS = ("https", "http", "ssh", "file")
REPOSITORY = rf"^((file://)?{_FOLDER}|(https?://|ssh://({_USER})?){_HOST}(:[0-9]+)?/{_PATH}|{_USER}{_HOST}:{_PATH})$"
"""An absolute path, or an address with no password, token or query."""
REF = r"^\w[^\x00-\x20:?*\[\\]*$"
NAME = r"^[A-Za-z0-9][A-Za-z0-9._-]*$"
MODEL = r"^[A-Za-z0-9][A-Za-z0-9._@-]*([/:][A-Za-z0-9][A-Za-z0-9._@-]*)*$"
"""Never a folder or a URL, which some providers would read or call."""


def is_folder(repository: str) -> bool:
    return repository.startswith("/")


def check_repository(repository: str) -> None:
    if not re.fullmatch(REPOSITORY, repository):
        # The value is not repeated, as it may hold a token.
        raise UsageError(
            "The repository must be an absolute path, or an https, http, ssh or file address without credentials.",
            "Give credentials to the worker's git, through a credential helper or an SSH key.",
        )


def check_model(model: str) -> None:
    if model.lower().startswith(("command/", "local/", "claude-code/", "codex/", "gemini-cli/")):
        raise UsageError(
            f"A parameter may not choose {model}, which would run on the worker.",
            "Name it in the worker's own configuration.",
        )


def with_saved_values(given: Mapping[str, Any], saved: Mapping[str, Any]) -> dict[str, Any]:
    """Fill what a schedule left out or null from the deployment's saved parameters, inside `limits` too."""
    merged = dict(given)
    for name, value in saved.items():
        if given.get(name) is None:
            merged[name] = value
        elif isinstance(given[name], Mapping) and isinstance(value, Mapping):
            merged[name] = with_saved_values(given[name], value)
    return merged
