"""Find changes that bring unreviewed content into use: content that was excluded, or taken for binary."""

from bisect import bisect_left
from collections.abc import Collection, Iterator, Mapping, Sequence

from lensgate.domain.binary import extension, has_binary_name, is_noise
from lensgate.domain.diff.notebooks import is_notebook
from lensgate.domain.diff.patch import Patch
from lensgate.domain.globs import matches

_MOST_LINKS_FOLLOWED = 40
"""Linux gives up after as many."""


def is_attributes(path: str) -> bool:
    return path.rpartition("/")[2] == ".gitattributes"


def linked_names(
    paths: Collection[str], targets: Mapping[str, str], changed: Collection[str], exclude: Sequence[str]
) -> dict[str, tuple[str, ...]]:
    """Return the names that symlinks give to a file, where the file or a link on the way to it has changed.

    `paths` are all the files after the change, and `targets` all the symlinks. A name counts only if it asks for
    another treatment: it is not excluded, and it has another ending or the file is excluded.
    """
    ordered = sorted(paths) if targets else []
    names: dict[str, list[str]] = {}
    queue = [(link, link, link in changed) for link in targets if not matches(link, exclude)]
    queued = set()
    for name, link, is_new in queue:
        *hops, target = _follow(link, targets)
        is_new = is_new or any(hop in changed for hop in hops)
        folder = target and target + "/"
        inside = ordered[bisect_left(ordered, folder) : bisect_left(ordered, folder + "\U0010ffff")]
        reached = [(hop, name) for hop in hops[1:]] + [(target, name)] * (target in paths)
        for path, alias in reached + [(path, f"{name}/{path.removeprefix(folder)}") for path in inside]:
            excluded = matches(path, exclude)
            if (excluded or extension(path) != extension(alias)) and not matches(alias, exclude):
                if excluded and path in targets and (path, is_new) not in queued:
                    queue.append((alias, path, is_new))
                    queued.add((path, is_new))
                if is_new or path in changed:
                    names.setdefault(path, []).append(alias)
    return {path: tuple(aliases) for path, aliases in names.items()}


def _follow(link: str, targets: Mapping[str, str]) -> Iterator[str]:
    """Yield each link that opening this one passes through, then where it ends: "" for the root, "/" for nowhere."""
    done: list[str] = []
    todo, followed = link.split("/")[::-1], 0
    while todo and followed <= _MOST_LINKS_FOLLOWED:
        part = todo.pop()
        if (path := "/".join([*done, part])) in targets:
            yield path
            followed += 1
            todo += targets[path].split("/")[::-1]
            done = ["/"] if targets[path].startswith("/") else done
        elif part == ".." and done and done[-1] not in ("..", "/"):
            done.pop()
        elif part not in ("", "."):
            done.append(part)
    yield "/" if todo else "/".join(done)


def withhold_unread(patches: Sequence[Patch], exclude: Sequence[str]) -> None:
    """Withhold the files that a diff shows too little of, and classify those that it shows as noise."""
    # One line of .gitattributes makes git call any file binary.
    attributes = any(is_attributes(name) for patch in patches for name in (patch.old, patch.new) if name)
    for patch in patches:
        if patch.new is None or patch.content == "withheld":
            continue
        names, executable = (patch.new, *patch.links), patch.new_mode == "100755"
        asset = all(map(has_binary_name, names)) and not executable
        if patch.content == "binary":
            if not asset or (attributes and not patch.inspected):
                patch.withhold()
        elif is_noise(patch.new_text().encode()):
            patch.content, patch.withheld_for = ("binary", None) if asset else ("withheld", "bytes")
        elif patch.old and (patch.old != patch.new or patch.links or patch.old_mode != patch.new_mode):
            was_asset = has_binary_name(patch.old) and not asset
            was_notebook = is_notebook([patch.old]) and not is_notebook(names, executable=executable)
            if was_asset or was_notebook or patch.leaves_exclusion(exclude):
                patch.withhold()
