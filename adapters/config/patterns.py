"""Check `.gitignore`-style path patterns and convert them to globs."""

import re
from collections.abc import Iterable

from lensgate.domain.globs import matches

_LOCK_FILES = (
    "package-lock.json", "npm-shrinkwrap.json", "yarn.lock", "pnpm-lock.yaml", "bun.lock", "deno.lock", "uv.lock",
    "poetry.lock", "pdm.lock", "Pipfile.lock", "pixi.lock", "Cargo.lock", "go.sum", "Gemfile.lock", "composer.lock",
    "packages.lock.json", "gradle.lockfile", "Podfile.lock", "Package.resolved", "pubspec.lock", "mix.lock",
    "flake.lock",
)  # fmt: skip
LOCK_FILE_GLOBS = tuple(f"**/{name}" for name in _LOCK_FILES)


def check_pattern(pattern: str) -> str:
    """Return the pattern, or raise ValueError(message, remedy) if it is ambiguous or cannot match."""
    if "\\" in pattern:
        raise ValueError("A pattern cannot hold a backslash.", "Separate folders with `/`, on every system.")
    if re.search("^[\\u2018\\u201c]|[\\u2019\\u201d]$", pattern) or not pattern.replace("\n", "").isprintable():
        raise ValueError("The pattern holds a curly quote or an invisible character.", "Type it again, as plain text.")
    if pattern.startswith("!"):
        raise ValueError("A pattern cannot be negated.", "List what should match.")
    if ".." in pattern.split("/") or re.match(r"~/|[A-Za-z]:/", pattern) or not pattern.strip("./"):
        raise ValueError("This can match no file in the repository.", "Write it from the root; `**` is everything.")
    if re.search(r"\n|,\s|[,;\s]\*[*.]|(?:\*\*|/)[,;\s]", re.sub(r"\{[^{}\s]*\}", "_", pattern)):
        raise ValueError("This looks like several patterns in one.", "Write them as a list, with no spaces in `{a,b}`.")
    if "{" in pattern:
        from wcmatch._wcparse import PatternLimitException

        try:
            matches("", [pattern])
        except PatternLimitException:
            raise ValueError("The braces expand to too many patterns.", "Use `*` instead.") from None
    return pattern


def to_globs(patterns: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(glob for pattern in patterns for glob in _globs(pattern)))


def _globs(pattern: str) -> list[str]:
    parts = [part for part in pattern.split("/") if part not in ("", ".")]
    if parts[-1] != "**" and parts[-1].startswith("**"):  # `src/**.py` is meant to span folders
        parts[-1:] = ["**", parts[-1][1:]]
    elif "/" not in pattern.rstrip("/") and parts != ["**"]:
        parts.insert(0, "**")
    glob = "/".join(parts)
    if pattern.endswith("/"):
        globs = [glob if parts[-1] == "**" else f"{glob}/**"]
    elif parts[-1] in ("*", "**") or ("*" in parts[-1] and "." in parts[-1]):
        globs = [glob]
    else:
        globs = [glob, f"{glob}/**"]
    # Web frameworks put brackets in real folder names, as in `app/[id]/`.
    return globs + [glob.replace("[", "[[]") for glob in globs if "[" in glob]
