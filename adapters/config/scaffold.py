"""Starter files for a project. Nothing that exists is ever overwritten."""

import json
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path, PurePosixPath

from lensgate.adapters.config.folder import FOLDER
from lensgate.adapters.config.library import builtin_files
from lensgate.adapters.git.attributes import attribute_files, generated_paths
from lensgate.adapters.git.entries import tree_sides
from lensgate.adapters.git.repository import Repository
from lensgate.domain.diff.generated import exclude_line, generated_pattern
from lensgate.domain.errors import UsageError

_PIPELINES = {
    "github": {
        ".github/workflows/lensgate.yml": "github-review.yaml",
        ".github/workflows/lensgate-accept.yml": "github-accept.yaml",
    },
    "gitlab": {".gitlab/lensgate.yml": "gitlab-review.yaml", ".gitlab-ci.yml": "gitlab-root.yaml"},
}


def proposed_excludes(repo: Repository) -> list[str]:
    """Return the lines of config.yaml that would exclude the generated-looking files in HEAD."""
    tree = tree_sides(repo, repo.head())
    patterns = sorted(set(filter(None, map(generated_pattern, tree))))
    marked = generated_paths(tree, attribute_files(repo, tree))
    return [*([exclude_line(patterns)] if patterns else []), *(["exclude_generated: true"] if marked else [])]


def starter_files(excludes: Sequence[str] = ()) -> dict[str, bytes]:
    """Return the starter files, by path from the project's root. Proposed `excludes` replace their examples."""
    examples = builtin_files("policies", "examples", ".yaml")
    files = {f"{FOLDER}/{PurePosixPath(file.name).name}": file.data for file in examples}
    for line in map(str.encode, excludes):
        example = rb"(?m)^# %s:.*" % line.partition(b":")[0]
        files[f"{FOLDER}/config.yaml"] = re.sub(example, b"# " + line, files[f"{FOLDER}/config.yaml"])
    return files


def pipeline_files(forge: str, source: str | None, branch: str) -> dict[str, bytes]:
    """Return a forge's CI files. `source` must have passed `checked_source`; without one the job says what to set."""
    templates = {PurePosixPath(file.name).name: file.data for file in builtin_files("policies", "examples/ci", ".yaml")}
    # GitHub reads a branch filter as a pattern, and it must match this branch alone.
    literal = json.dumps(re.sub(r"[+!\]]", r"\\\g<0>", branch), ensure_ascii=False)
    setting, only = f'INSTALL_SOURCE: "{source or ""}"'.encode(), os.fsencode(f"branches: [{literal}]")
    return {
        path: templates[name].replace(b'INSTALL_SOURCE: ""', setting).replace(b'branches: ["main"]', only)
        for path, name in _PIPELINES[forge].items()
    }


def write_new(root: Path, files: Mapping[str, bytes]) -> Iterator[tuple[str, bool]]:
    """Write missing files, yielding each path and whether it was written. `.yml` and `.yaml` count as one file."""
    for path, data in files.items():
        stem, suffix = os.path.splitext(path)  # noqa: PTH122 - the paths stay POSIX text on every system
        twins = [f"{stem}.yaml", f"{stem}.yml"] if suffix in (".yaml", ".yml") else [path]
        if existing := next((twin for twin in twins if os.path.lexists(root / twin)), None):
            yield existing, False
        else:
            _create(root, path, data)
            yield path, True


def require_ordinary_folders(root: Path, path: str) -> None:
    for parent in PurePosixPath(path).parents[:-1]:
        if (root / parent).is_symlink() or (root / parent).is_file():
            raise UsageError(f"{root / parent} is not an ordinary folder.", "Move it away, then run this again.")


def _create(root: Path, path: str, data: bytes) -> None:
    require_ordinary_folders(root, path)
    target = root / path
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with target.open("xb") as file:
            file.write(data)
    except OSError as error:
        raise UsageError(f"Could not write {target}: {error.strerror}.", "Check the space and permissions.") from None
