"""List and read the files of a configuration folder."""

import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from lensgate.adapters.config.source import Diagnostics, File
from lensgate.adapters.config.yaml_file import MAX_BYTES
from lensgate.domain.errors import ConfigError, Problem
from lensgate.domain.text import closest_match

FOLDER = ".lensgate"
KNOWN_FILES = ("config.yaml", "lens-policy.yaml", "product-context.yaml", "decisions.yaml", "guidelines.md")

_IGNORED = re.compile(
    r"(^|/)([.#]|readme(\.\w+)?$)|(~|\.(bak|orig|rej|old|example|sample|schema\.json))$|^lenses/corpora/", re.IGNORECASE
)


@dataclass
class Folder:
    files: dict[str, File] = field(default_factory=dict)
    """By their names in KNOWN_FILES."""
    lenses: list[File] = field(default_factory=list)


def classify_files(contents: Mapping[str, bytes], shown_as: str, issues: Diagnostics) -> Folder:
    """Classify `contents`, keyed by path in the folder. A misnamed configuration file is reported, not ignored."""
    folder = Folder()
    for path, data in sorted(contents.items()):
        file, meant = File(f"{shown_as}/{path}", data), intended_path(path)
        if meant is None:
            continue
        if meant not in (path, re.sub(r"\.yml$", ".yaml", path)):
            issues.problems.append(Problem(file.name, "", "This file would not be read.", f"Did you mean `{meant}`?"))
        elif meant not in KNOWN_FILES:
            folder.lenses.append(file)
        elif folder.files.setdefault(meant, file) is not file:
            issues.problems.append(Problem(file.name, "", f"{meant} exists too.", "Keep one of them."))
    return folder


def intended_path(path: str) -> str | None:
    """Return the path that a configuration file has or seems meant to have, or None for an unrelated file."""
    if _IGNORED.search(path):
        return None
    top, _, below = path.partition("/")
    if below:
        return f"lenses/{PurePosixPath(below).with_suffix('.md')}" if _is_lens_folder(top) else None
    by_stem = {name.partition(".")[0]: name for name in KNOWN_FILES}
    also = {"policy": "lens-policy.yaml", "context": "product-context.yaml", "configuration": "config.yaml"}
    stem = closest_match(top.partition(".")[0], by_stem | also, cutoff=0.8)
    return (by_stem | also)[stem] if stem else None


def _is_lens_folder(name: str) -> bool:
    return closest_match(name, ["lenses"], cutoff=0.8) is not None and not name.lower().startswith("licen")


def paths_on_disk(folder: Path) -> Iterator[str]:
    """Yield the configuration files' paths. Other subfolders are not walked, as `--config` may name a large one."""
    try:
        entries = sorted(folder.iterdir())
    except OSError as error:
        raise _unreadable(folder, error) from None
    for entry in entries:
        walk = entry.is_dir() and _is_lens_folder(entry.name)
        found = [Path(root, name) for root, _, names in os.walk(entry) for name in names] if walk else [entry]
        for path in found:
            if not path.is_dir() and intended_path(relative := path.relative_to(folder).as_posix()):
                yield relative


def read_bytes(path: Path) -> bytes:
    """Read a file up to one byte past the size limit, which is enough to refuse it."""
    try:
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        raise _unreadable(path, error) from None


def read_without_symlinks(root: Path, path: str) -> bytes | None:
    """Read a repository's file, or return None. Symlinks are refused, as one could lead to any file on the machine."""
    target = root / path
    if any((root / part).is_symlink() for part in (PurePosixPath(path), *PurePosixPath(path).parents[:-1])):
        raise ConfigError([Problem(path, "", "This is, or is behind, a symbolic link.", "Use an ordinary file.")])
    return read_bytes(target) if target.is_file() else None


def _unreadable(path: Path, error: OSError) -> ConfigError:
    return ConfigError([Problem(str(path), "", f"It cannot be read: {error.strerror}.", "Check its path and mode.")])
