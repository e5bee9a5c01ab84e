"""Code review through independent lenses.

The names below are the public API. They load on first use, so that the command line starts quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lensgate.api import (
        ConfigError,
        LensgateError,
        Preview,
        ReviewResult,
        UsageError,
        aretry,
        areview,
        dry_run,
        load_result,
        render,
        retry,
        review,
    )

__all__ = [
    "ConfigError",
    "LensgateError",
    "Preview",
    "ReviewResult",
    "UsageError",
    "aretry",
    "areview",
    "dry_run",
    "load_result",
    "render",
    "retry",
    "review",
]

if not TYPE_CHECKING:  # Hidden from type checkers, which would otherwise accept any misspelt name.

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'lensgate' has no attribute {name!r}")
        return getattr(import_module("lensgate.api"), name)
