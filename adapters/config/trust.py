"""Choose which version of a project's configuration applies. A change cannot alter the rules that judge it."""

import tempfile
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from lensgate.adapters.config.folder import (
    FOLDER,
    Folder,
    classify_files,
    intended_path,
    paths_on_disk,
    read_bytes,
    read_without_symlinks,
)
from lensgate.adapters.config.source import Diagnostics
from lensgate.adapters.config.yaml_file import read_text
from lensgate.adapters.git.repository import Repository
from lensgate.domain.errors import UsageError
from lensgate.domain.text import decode_path

_PREFIX = f"{FOLDER}/"
_USE_CONFIG_FLAG = f"To use the files as they are on disk, pass `--config {FOLDER}`."


@dataclass
class ProjectConfig:
    """A project's configuration files, and how far they are trusted."""

    folder: Folder = field(default_factory=Folder)
    origin: tuple[str, ...] = ()
    in_repository: bool = True
    read_artifact: Callable[[str], bytes | None] = lambda path: None


def config_edit_notice(changed_paths: Iterable[str], trusted_ref: str | None) -> str | None:
    """Return a notice if the change edits the configuration. It must agree with the one on uncommitted edits."""
    edited = sorted({path for path in changed_paths if path == FOLDER or path.startswith(_PREFIX)})
    if not edited:
        return None
    applies = f"the version on {trusted_ref} applies" if trusted_ref else "the defaults apply"
    return (
        f"This change edits {_listed(edited)}. A change cannot alter the rules that judge it, so {applies}, "
        f"apart from uncommitted edits in a review of the working tree. {_USE_CONFIG_FLAG}"
    )


def from_config_dir(config_dir: Path, repo: Repository | None, issues: Diagnostics) -> ProjectConfig:
    folder = config_dir / FOLDER if (config_dir / FOLDER).is_dir() else config_dir
    if not folder.is_dir():
        state = "is not a folder" if folder.exists() else "does not exist"
        raise UsageError(f"--config {config_dir} {state}.", "Name the folder that holds config.yaml.")
    contents = {path: read_bytes(folder / path) for path in paths_on_disk(folder)}
    if not contents:
        issues.notices.append(f"--config {config_dir} holds no configuration file, so no project rules apply.")
    read = partial(_read_inside, repo.root if repo else Path.cwd())
    return ProjectConfig(classify_files(contents, str(folder), issues), (str(folder),), False, read)


def from_disk(repo: Repository, issues: Diagnostics) -> ProjectConfig:
    folder = repo.root / FOLDER
    if not folder.is_dir():
        return ProjectConfig()
    contents = {path: read_without_symlinks(repo.root, _PREFIX + path) or b"" for path in paths_on_disk(folder)}
    origin = (f"{_PREFIX} in the working tree",) if contents else ()
    return ProjectConfig(classify_files(contents, FOLDER, issues), origin, True, partial(_read_inside, repo.root))


def from_base(
    repo: Repository, commit: str | None, ref: str | None, worktree: bool, issues: Diagnostics
) -> ProjectConfig:
    """Read the files at the trusted commit, plus the user's uncommitted edits in a review of the working tree."""
    tree = repo.read_tree(commit, FOLDER) if commit else {}
    contents = {path.removeprefix(_PREFIX): data for path, data in tree.items()}
    base = ref or commit or "the base"
    origin = [f"{_PREFIX} on {base}"] if contents else []
    edited = _apply_uncommitted(repo, contents, base, issues) if worktree else []
    if passed_over := _unapplied_edits(repo, worktree):
        why = "git ignores them" if worktree else "this review takes only the base's rules"
        issues.notices.append(f"Local edits to {_listed(passed_over)} do not apply, as {why}. {_USE_CONFIG_FLAG}")
    if edited:
        origin.insert(0, f"uncommitted edits in {_PREFIX}")
        issues.notices.append(f"Your uncommitted edits to {_listed(edited)} apply to this review.")
    on_disk = commit is None or any(path.startswith(f"{_PREFIX}product-context.") for path in edited)
    read = partial(_read_inside, repo.root) if on_disk else partial(repo.read_file, str(commit))
    return ProjectConfig(classify_files(contents, FOLDER, issues), tuple(origin), True, read)


def _unapplied_edits(repo: Repository, worktree: bool) -> list[str]:
    if repo.bare or not (repo.root / FOLDER).is_dir():
        return []
    if worktree:
        ignored = repo.run("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--", FOLDER)
        paths = [decode_path(name) for name in ignored.split(b"\0")[:-1]]
    else:
        paths = repo.uncommitted(FOLDER)
    return [path for path in paths if intended_path(path.removeprefix(_PREFIX))]


def _apply_uncommitted(repo: Repository, contents: dict[str, bytes], base: str, issues: Diagnostics) -> list[str]:
    """Apply the edits since HEAD, but not the branch's commits, to the base's files. Return the edited paths."""
    head, applied = repo.head(), []
    for path in repo.uncommitted(FOLDER):
        name = path.removeprefix(_PREFIX)
        if name == path or not intended_path(name):
            continue
        at_head, on_disk = repo.read_file(head, path) if head else None, read_without_symlinks(repo.root, path)
        versions = (contents.get(name), at_head, on_disk)
        trusted, committed, edited = (None if data is None else read_text(data, path) for data in versions)
        if edited in (committed, trusted):
            continue
        if committed != trusted and (edited := _merge(repo, trusted, committed, edited)) is None:
            issues.notices.append(
                f"Your uncommitted edits to {path} do not apply: they cannot be separated from the commits in which "
                f"it differs from {base}. {_USE_CONFIG_FLAG}"
            )
            continue
        if edited is None:
            del contents[name]
        else:
            contents[name] = (on_disk or b"") if committed == trusted else edited.encode()
        applied.append(path)
    return applied


def _merge(repo: Repository, *texts: str | None) -> str | None:
    """Merge the trusted, committed and edited text three ways, or return None on a conflict."""
    if None in texts:
        return None
    with tempfile.TemporaryDirectory() as scratch:
        paths = [Path(scratch, str(index)) for index in range(len(texts))]
        for path, text in zip(paths, texts, strict=True):
            path.write_bytes(str(text).encode())
        merged = repo.attempt("merge-file", "--stdout", "--quiet", *map(str, paths))
    return None if merged.returncode else merged.stdout.decode()


def _read_inside(root: Path, path: str) -> bytes | None:
    try:
        target = (root / path).resolve()
    except RuntimeError:  # a loop of links
        return None
    if not target.is_relative_to(root.resolve()) or ".git" in target.relative_to(root.resolve()).parts:
        raise ValueError("This path leads out of the repository's files.", "Point it at a file in the repository.")
    return read_bytes(target) if target.is_file() else None


def _listed(paths: list[str]) -> str:
    return ", ".join(paths[:5]) + (f" and {len(paths) - 5} more" if len(paths) > 5 else "")
