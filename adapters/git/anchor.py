"""Find the revision that an external diff applies to. Code from a wrong version is worse than none."""

from collections.abc import Mapping, Sequence
from typing import Literal

from lensgate.adapters.git.objects import REGULAR, SUBMODULE, SYMLINK, blobs, list_tree
from lensgate.adapters.git.repository import Repository
from lensgate.adapters.git.snapshot import MAX_FILE_BYTES
from lensgate.adapters.git.worktree import disk_path, open_on_disk
from lensgate.domain.change import Revision
from lensgate.domain.diff.apply import apply_patch, patch_fits, reaches_file_end
from lensgate.domain.diff.patch import Patch
from lensgate.domain.text import decode, decode_path, split_lines

Files = Mapping[str, list[str]]


def anchor(repo: Repository, patches: Sequence[Patch], exclude: Sequence[str]) -> Revision | None:
    """Return the revision that the hunks match: HEAD as the diff's result or start, or the working tree.

    Its overlay is not masked yet.
    """
    head = repo.head()
    texts = [patch for patch in patches if _is_text_file(patch) and not patch.is_excluded(exclude)]
    if head is None or not texts:
        return None
    names = {name for patch in texts for name in (patch.old, patch.new) if name}
    committed = _committed(repo, head, names)
    is_start, is_result = _all_fit(texts, "-", committed), _all_fit(texts, "+", committed)
    after: Mapping[str, list[str] | None]
    if is_start and is_result and any(patch.hunks for patch in texts):
        # Lines added to or cut from a file's end leave both sides fitting it, and only its length tells which it is.
        is_start, is_result = _all_end(texts, "-", committed), _all_end(texts, "+", committed)
        if is_start == is_result:
            return None
    if is_result:
        after = committed
    elif is_start:
        after = {patch.new: apply_patch(patch, committed.get(patch.old or "", [])) for patch in texts if patch.new}
    elif repo.bare or not _all_fit(texts, "+", after := _on_disk(repo, names)):
        return None
    if None in after.values():
        return None
    overlay: dict[str, str | None] = {patch.old: None for patch in patches if patch.old and not patch.copied}
    overlay |= {patch.path: None for patch in patches}
    for patch in texts:
        if (lines := after.get(patch.new or "")) is not None:
            overlay[patch.path] = "".join(line + "\n" for line in lines)
    return Revision(root=str(repo.root), commit=head, overlay=overlay)


def _is_text_file(patch: Patch) -> bool:
    return patch.content == "text" and not {patch.old_mode, patch.new_mode} & {SYMLINK, SUBMODULE}


def _all_fit(patches: Sequence[Patch], sign: Literal["+", "-"], files: Files) -> bool:
    names = [patch.new if sign == "+" else patch.old for patch in patches]
    others = {patch.old if sign == "+" else patch.new for patch in patches if not (patch.copied and sign == "+")}
    return not (others - set(names)) & files.keys() and all(
        name in files and patch_fits(patch, sign, files[name])
        for name, patch in zip(names, patches, strict=True)
        if name
    )


def _all_end(patches: Sequence[Patch], sign: Literal["+", "-"], files: Files) -> bool:
    named = ((patch, patch.new if sign == "+" else patch.old) for patch in patches)
    return all(reaches_file_end(patch, sign, files[name]) for patch, name in named if name)


def _committed(repo: Repository, commit: str, names: set[str]) -> Files:
    entries = list_tree(repo, commit)
    tree = {path: entry.oid for path, entry in entries.items() if path in names and entry.mode in REGULAR}
    found = zip(tree, blobs(repo, list(tree.values())), strict=True)
    return {path: split_lines(decode(blob.read())) for path, blob in found if blob.size <= MAX_FILE_BYTES}


def _on_disk(repo: Repository, names: set[str]) -> Files:
    """Read the named files from disk. Only tracked ones are read, so a diff cannot expose a private file."""
    files = {}
    for path in names & {decode_path(name) for name in repo.run("ls-files", "-z").split(b"\0")}:
        place = disk_path(repo.root, path)
        if place.is_file() and place.resolve() == place and place.stat().st_size <= MAX_FILE_BYTES:
            with open_on_disk(repo.root, path) as source:
                files[path] = split_lines(decode(source.read()))
    return files
