"""Parse file headers (git, plain and svn), the paths in them, and one-line notices such as `Binary files differ`."""

import base64
import posixpath
import re
import zlib

from lensgate.domain.binary import classify, has_binary_name
from lensgate.domain.diff.hunks import Cursor, read_hunks
from lensgate.domain.diff.patch import Patch, RawHunk
from lensgate.domain.text import decode_path

_QUOTED = re.compile(r'"((?:[^"\\]|\\.)*+)"')
_ESCAPE = re.compile(rb"\\([0-3][0-7]{2}|x[0-9a-f]{2}|.)")
_LETTERS = {b"a": b"\a", b"b": b"\b", b"t": b"\t", b"n": b"\n", b"v": b"\v", b"f": b"\f", b"r": b"\r"}
_SPACED_DATE = re.compile(r" (\d{4}-\d\d-\d\d \d\d:\d\d:\d\d[.\d]*(?: [+-]\d{4})?)$")
_LONGEST_PREFIX = 100


_EXTENDED_HEADER = re.compile(
    r"((?:old|new|deleted file|new file) mode|(?:copy|rename) (?:from|to)|(?:dis)?similarity index|index) (.+)"
)
_INDEX = re.compile(r"([0-9a-f]+)\.\.([0-9a-f]+)(?: (\d+))?")
_EMPTY_BLOBS = ("e69de29", "473a0f4")
_ABSENT = re.compile(r"1970-01-01|1969-12-31|Jan 0?1 .* 1970|\(nonexistent\)|\(revision 0\)")
_UNPACKED_BYTES = 32 << 10
_BASE85_ROW = re.compile(r"[A-Za-z](?:[!-~]{5})++")


_DIFFER = re.compile(r"(?:Binary files|Files|Symbolic links) (.+) differ")
_HG_BINARY = re.compile(r"Binary file (.+) has changed")
_ONLY_IN = re.compile(r"Only in ([^:]+): (.+)")
_TYPE_CHANGE = re.compile(r"File [^/]*+/?(.{1,4096}?) is a [a-z ]{1,30} while file ")
_SUBMODULE = re.compile(r"Submodule (.+) ([0-9a-f]{7,64})\.\.\.?([0-9a-f]{7,64})(?::| \([a-z ]+\):?)")
_PROPERTY = re.compile(r"(Added|Deleted|Modified): (.+)")


def read_git(cursor: Cursor) -> Patch:
    pair = cursor.take().removeprefix("diff --git ")
    facts = {}
    while fact := _EXTENDED_HEADER.fullmatch(cursor.peek()):
        facts[fact[1]] = fact[2]
        cursor.take()
    labels = (parse_label(cursor.take())[0], parse_label(cursor.take())[0]) if at_labels(cursor) else None
    patch = _patch_from_names(cursor, pair, facts, labels)
    index = _INDEX.fullmatch(facts.get("index", ""))
    mode = index[3] if index else None
    patch.old_mode = facts.get("old mode") or facts.get("deleted file mode") or mode
    patch.new_mode = facts.get("new mode") or facts.get("new file mode") or mode
    if not all(re.fullmatch("[0-7]{6}", mode) for mode in (patch.old_mode, patch.new_mode) if mode):
        raise cursor.error("the header above has a malformed file mode.")
    if labels:
        patch.hunks, patch.folders = _required_hunks(cursor), compared_folders(*labels)
    elif cursor.peek().startswith(("Binary file", "GIT binary patch")):
        _read_binary(cursor, mark_content_missing(patch))
    elif _implies_changes(facts):
        mark_content_missing(patch)
        if patch.content == "withheld" and (cursor.done or not index):
            raise cursor.error("the diff is truncated: a file's header has no changes after it.")
    return patch


def read_plain(cursor: Cursor) -> Patch:
    (old, old_note), (new, new_note) = parse_label(cursor.take()), parse_label(cursor.take())
    if not (path := one_path(old, new)):
        raise cursor.error("the lines above name no file.")
    # svn gives labels and no hunk for a file whose properties alone changed.
    hunks = [] if cursor.peek(1).startswith("Property changes on: ") else _required_hunks(cursor)
    added = old is None or (_ABSENT.search(old_note[:80]) and not any(hunk.side("-") for hunk in hunks))
    deleted = new is None or (_ABSENT.search(new_note[:80]) and not any(hunk.side("+") for hunk in hunks))
    folders = compared_folders(old, new)
    return Patch(None if added else path, None if deleted and not added else path, hunks=hunks, folders=folders)


def read_properties(cursor: Cursor) -> Patch:
    """Read svn's property changes. `svn:executable` is the mode, and `svn:externals` pulls in unseen code."""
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


def parse_notice(line: str) -> Patch | None:
    """Parse a line that reports a change without hunks, such as `Only in …`."""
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
    return mark_content_missing(Patch(path, path, folders=folders)) if path else None


def at_labels(cursor: Cursor) -> bool:
    return cursor.peek().startswith("--- ") and cursor.peek(1).startswith("+++ ")


def mark_content_missing(patch: Patch) -> Patch:
    """Mark the file as binary or withheld by its name, since .gitattributes can make git call any file binary."""
    patch.content = "binary" if has_binary_name(patch.path) else "withheld"
    return patch


def _patch_from_names(
    cursor: Cursor, pair: str, facts: dict[str, str], labels: tuple[str | None, str | None] | None
) -> Patch:
    source, target = (facts.get(f"rename {end}") or facts.get(f"copy {end}") for end in ("from", "to"))
    if source and target:
        old, new = unquote(source), unquote(target)
    else:
        old = new = split_pair(pair) or (one_path(*labels) if labels else unquote(pair.rpartition(" b/")[2]))
    before, after = labels or (old, new)
    if not (old and new and (before or after)) or bool(source) != bool(target):
        raise cursor.error("the header above is truncated or names no file.")
    if not (after or before or "").endswith(new):
        raise cursor.error("the header above gives the file two different names.")
    added, deleted = before is None or "new file mode" in facts, after is None or "deleted file mode" in facts
    if added and deleted:
        raise cursor.error("the header above both adds and deletes its file.")
    return Patch(None if added else old, None if deleted else new, copied="copy from" in facts)


def _implies_changes(facts: dict[str, str]) -> bool:
    """Whether the header implies changes. All do, except for empty files, exact renames and mode changes."""
    if index := _INDEX.fullmatch(facts.get("index", "")):
        return index[1] != index[2] and any(oid.strip("0") and oid[:7] not in _EMPTY_BLOBS for oid in index.group(1, 2))
    complete = facts.keys() & {"new mode", "new file mode", "deleted file mode", "rename to", "copy to"}
    return not complete or "index" in facts or facts.get("similarity index", "100%") != "100%"


def _required_hunks(cursor: Cursor) -> list[RawHunk]:
    if not (hunks := read_hunks(cursor)):
        raise cursor.error("the diff is truncated: a file's header has no hunk after it.")
    return hunks


def _read_binary(cursor: Cursor, patch: Patch) -> None:
    """Read a binary patch. If it carries the whole new content, that decides whether the file is binary."""
    if cursor.take() != "GIT binary patch":
        return
    literal = cursor.take().startswith("literal ")
    rows = []
    while _BASE85_ROW.fullmatch(cursor.peek()):
        rows.append(cursor.take())
    if not rows or cursor.done:
        raise cursor.error("the diff is truncated inside a binary patch.")
    if literal and patch.new:
        try:
            packed = b"".join(base64.b85decode(row[1:]) for row in rows[:1000])
            start = zlib.decompressobj().decompress(packed, _UNPACKED_BYTES)
        except (ValueError, zlib.error):
            raise cursor.error("the binary patch above is damaged.") from None
        content = classify([patch.new], start, executable=patch.new_mode == "100755")
        patch.inspected = content == "binary"
        if not patch.inspected:
            patch.withhold("bytes" if content == "withheld" else None)


def unquote(name: str) -> str:
    quoted = _QUOTED.fullmatch(name)
    return decode_path(_ESCAPE.sub(_unescape, quoted[1].encode())) if quoted else name


def _unescape(escape: re.Match[bytes]) -> bytes:
    code = escape[1]
    if len(code) == 1:
        return _LETTERS.get(code, code)
    return bytes([int(code[1:], 16) if code.startswith(b"x") else int(code, 8)])


def parse_label(line: str) -> tuple[str | None, str]:
    """Parse a `---` or `+++` line into its name (None for /dev/null) and the date or revision after it."""
    name, tab, note = line[4:].partition("\t")
    if not tab and (date := _SPACED_DATE.search(name)):
        name, note = name[: date.start()].rstrip(), date[1]
    elif not tab:  # Diff programs put a tab after a name that really ends in a space.
        name = name.rstrip(" ")
    return None if name == "/dev/null" else unquote(name), note


def same_file(old: str, new: str) -> str | None:
    """Return the path that two names share without their prefixes, or None."""
    if old == new:
        return old.removeprefix("./") or None
    if is_outside(new):
        return None
    left, right = (name.removeprefix("./").partition("/")[2].lstrip("/") for name in (old, new))
    return left if left and left == right else None


def split_pair(pair: str, separator: str = " ") -> str | None:
    """Return the path in `a/PATH b/PATH`. It may contain the separator, so try each one near the middle."""
    middle = len(pair) // 2
    at = pair.find(separator, max(0, middle - _LONGEST_PREFIX))
    while 0 <= at <= middle + _LONGEST_PREFIX:
        if path := same_file(unquote(pair[:at]), unquote(pair[at + len(separator) :])):
            return path
        at = pair.find(separator, at + 1)
    return None


def one_path(old: str | None, new: str | None) -> str:
    """Return the path meant by two labels that are not a rename, such as `x.orig` and `x`."""
    if old and new:
        return same_file(old, new) or new.removeprefix("b/" if old.startswith("a/") else "./")
    return (new.removeprefix("b/") if new else (old or "").removeprefix("a/")).removeprefix("./")


def is_outside(path: str) -> bool:
    """Whether a path is absolute, or climbs out of the folder that it starts from."""
    return posixpath.normpath(path).startswith(("/", "../"))


def compared_folders(old: str | None, new: str | None) -> tuple[str, ...]:
    """Return the folders, such as `../old` and `../new`, if two outside paths differ in one folder only."""
    if not old or not new or not is_outside(new := new.removeprefix("b/")):
        return ()
    left, right = (posixpath.normpath(name).split("/") for name in (old.removeprefix("a/"), new))
    differing = [at for at, (one, other) in enumerate(zip(left, right, strict=False), 1) if one != other]
    if len(left) != len(right) or len(differing) != 1 or differing[0] == len(left):
        return ()
    return "/".join(left[: differing[0]]), "/".join(right[: differing[0]])
