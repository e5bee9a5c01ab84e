"""Read the house rules from the trusted commit, so that a change cannot write its own."""

import posixpath
from collections.abc import Mapping, Sequence

from lensgate.adapters.config.yaml_file import MAX_BYTES
from lensgate.adapters.git.objects import REGULAR, SYMLINK, TreeEntry, blobs, list_tree
from lensgate.adapters.git.repository import Repository
from lensgate.domain.globs import matches
from lensgate.domain.house_rules import HouseRules, applies, governed_folder
from lensgate.domain.masking import mask
from lensgate.domain.text import decode, decode_path

_MOST_LINKS = 8


def read_house_rules(
    repo: Repository, commit: str, changed: Sequence[str], exclude: Sequence[str]
) -> tuple[HouseRules, ...]:
    """Return the masked rules of each folder that holds a changed path. No excluded file is read."""
    tree, found = list_tree(repo, commit), []
    for path in tree:
        folder = governed_folder(path)
        if folder is not None and applies(folder, changed) and (oid := _file_behind(repo, tree, path, exclude)):
            found.append((path, folder, oid))
    texts = [mask(decode(blob.read(MAX_BYTES))).strip() for blob in blobs(repo, [oid for *_, oid in found])]
    return tuple(
        HouseRules(path=path, folder=folder, text=text)
        for (path, folder, _), text in zip(found, texts, strict=True)
        if text
    )


def _file_behind(repo: Repository, tree: Mapping[str, TreeEntry], path: str, exclude: Sequence[str]) -> str | None:
    """Return the object id of the regular file at a path, following links within the tree."""
    for _ in range(_MOST_LINKS):
        entry = tree.get(path)
        if entry is None or matches(path, exclude):
            break
        if entry.mode != SYMLINK:
            return entry.oid if entry.mode in REGULAR else None
        target = decode_path(repo.run("cat-file", "blob", entry.oid))
        path = posixpath.normpath(posixpath.join(posixpath.dirname(path), target))
    return None
