"""The one-line remarks with which diff programs report a change that they do not show."""

import re

from lensgate.domain.diff.cursor import Cursor
from lensgate.domain.diff.names import compared_folders, is_outside, split_pair, unquote
from lensgate.domain.diff.patch import Patch, RawHunk
from lensgate.domain.diff.sections import unseen

_DIFFER = re.compile(r"(?:Binary files|Files|Symbolic links) (.+) differ")
_HG_BINARY = re.compile(r"Binary file (.+) has changed")
_ONLY_IN = re.compile(r"Only in ([^:]+): (.+)")
_TYPE_CHANGE = re.compile(r"File [^/]*+/?(.{1,4096}?) is a [a-z ]{1,30} while file ")
_SUBMODULE = re.compile(r"Submodule (.+) ([0-9a-f]{7,64})\.\.\.?([0-9a-f]{7,64})(?::| \([a-z ]+\):?)")
_PROPERTY = re.compile(r"(Added|Deleted|Modified): (.+)")


def remarked(line: str) -> Patch | None:
    if match := _SUBMODULE.fullmatch(line):
        rows = [f"-Subproject commit {match[2]}", f"+Subproject commit {match[3]}"]
        return Patch(match[1], match[1], "160000", "160000", hunks=[RawHunk(1, 1, "", rows)])
    folders: tuple[str, ...] = ()
    if match := _DIFFER.fullmatch(line):
        names = [name for name in match[1].rpartition(" and ")[::2] if name != "/dev/null"]
        path = split_pair(match[1], " and ") or unquote(names[-1] if names else "")
        folders = compared_folders(unquote(names[0]), path) if names else ()
    elif match := _ONLY_IN.fullmatch(line):
        path = f"{match[1]}/{match[2]}"
        path = path if is_outside(path) else path.partition("/")[2].lstrip("/")
    elif match := _HG_BINARY.fullmatch(line) or _TYPE_CHANGE.match(line):
        path = match[1]
    else:
        return None
    return unseen(Patch(path, path, folders=folders)) if path else None


def read_properties(cursor: Cursor) -> Patch:
    """svn's properties. Two of them matter: one is the file's mode, and one pulls in code from elsewhere."""
    path = cursor.take().removeprefix("Property changes on: ")
    patch = Patch(path, path)
    while not cursor.done and not cursor.peek().startswith(("Index: ", "diff ", "--- ", "@@", "Property changes on: ")):
        if change := _PROPERTY.fullmatch(cursor.take()):
            if change[2] == "svn:executable":
                modes = ("100755", "100644") if change[1] == "Deleted" else ("100644", "100755")
                patch.old_mode, patch.new_mode = modes
            elif change[2] == "svn:externals":
                patch.content = "withheld"
    return patch
