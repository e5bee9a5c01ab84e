"""The headers that introduce a file, in git's form and in the plain one."""

import base64
import re
import zlib

from lensgate.domain.binary import SAMPLE_BYTES, has_binary_name, is_binary, is_known_format
from lensgate.domain.diff.cursor import Cursor
from lensgate.domain.diff.hunks import read_hunks
from lensgate.domain.diff.limits import MAX_DIFF_BYTES
from lensgate.domain.diff.names import compared_folders, label, one_path, split_pair, unquote
from lensgate.domain.diff.patch import Patch, RawHunk

_FACT = re.compile(
    r"((?:old|new|deleted file|new file) mode|(?:copy|rename) (?:from|to)|(?:dis)?similarity index|index) (.+)"
)
_INDEX = re.compile(r"([0-9a-f]+)\.\.([0-9a-f]+)(?: (\d+))?")
_EMPTY_BLOBS = ("e69de29", "473a0f4")
_ABSENT = re.compile(r"1970-01-01|1969-12-31|Jan 0?1 .* 1970|\(nonexistent\)|\(revision 0\)")
_MOST_BYTES_A_ROW = 1024
"""How far a binary patch is unpacked. Its rows hold 52 bytes each."""
_BASE85_ROW = re.compile(r"[A-Za-z](?:[!-~]{5})++")


def at_labels(cursor: Cursor) -> bool:
    return cursor.peek().startswith("--- ") and cursor.peek(1).startswith("+++ ")


def unseen(patch: Patch) -> Patch:
    """Mark a file whose content the diff leaves out. One line of .gitattributes makes git call any file binary."""
    patch.content = "binary" if has_binary_name(patch.path) else "withheld"
    return patch


def read_plain(cursor: Cursor) -> Patch:
    (old, old_note), (new, new_note) = label(cursor.take()), label(cursor.take())
    if not (path := one_path(old, new)):
        raise cursor.error("the lines above name no file.")
    # svn gives labels and no hunk for a file whose properties alone changed.
    hunks = [] if cursor.peek(1).startswith("Property changes on: ") else _some_hunks(cursor)
    added = old is None or (_ABSENT.search(old_note[:80]) and not any(hunk.side("-") for hunk in hunks))
    deleted = new is None or (_ABSENT.search(new_note[:80]) and not any(hunk.side("+") for hunk in hunks))
    return Patch(
        None if added else path,
        None if deleted and not added else path,
        hunks=hunks,
        folders=compared_folders(old, new),
    )


def read_git(cursor: Cursor) -> Patch:
    pair = cursor.take().removeprefix("diff --git ")
    facts = {}
    while fact := _FACT.fullmatch(cursor.peek()):
        facts[fact[1]] = fact[2]
        cursor.take()
    labels = (label(cursor.take())[0], label(cursor.take())[0]) if at_labels(cursor) else None
    patch = _named(cursor, pair, facts, labels)
    index = _INDEX.fullmatch(facts.get("index", ""))
    mode = index[3] if index else None
    patch.old_mode = facts.get("old mode") or facts.get("deleted file mode") or mode
    patch.new_mode = facts.get("new mode") or facts.get("new file mode") or mode
    if not all(re.fullmatch("[0-7]{6}", mode) for mode in (patch.old_mode, patch.new_mode) if mode):
        raise cursor.error("the header above has a malformed file mode.")
    if labels:
        patch.hunks, patch.folders = _some_hunks(cursor), compared_folders(*labels)
    elif cursor.peek().startswith(("Binary file", "GIT binary patch")):
        _read_binary(cursor, unseen(patch))
    elif _lacks_content(facts):
        unseen(patch)
        if patch.content == "withheld" and (cursor.done or not index):
            raise cursor.error("the diff is truncated: a file's header has no changes after it.")
    return patch


def _named(cursor: Cursor, pair: str, facts: dict[str, str], labels: tuple[str | None, str | None] | None) -> Patch:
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


def _lacks_content(facts: dict[str, str]) -> bool:
    """Whether a header promises changes, as all do but those of empty files, exact renames and mode changes."""
    if index := _INDEX.fullmatch(facts.get("index", "")):
        return index[1] != index[2] and any(oid.strip("0") and oid[:7] not in _EMPTY_BLOBS for oid in index.group(1, 2))
    complete = facts.keys() & {"new mode", "new file mode", "deleted file mode", "rename to", "copy to"}
    return not complete or "index" in facts or facts.get("similarity index", "100%") != "100%"


def _some_hunks(cursor: Cursor) -> list[RawHunk]:
    if not (hunks := read_hunks(cursor)):
        raise cursor.error("the diff is truncated: a file's header has no hunk after it.")
    return hunks


def _read_binary(cursor: Cursor, patch: Patch) -> None:
    """Where the diff carries the new content whole, that and not the name says whether it is binary."""
    if cursor.take() != "GIT binary patch":
        return
    literal = cursor.take().startswith("literal ")
    rows = []
    while _BASE85_ROW.fullmatch(cursor.peek()):
        rows.append(cursor.take())
    if not rows or cursor.done:
        raise cursor.error("the diff is truncated inside a binary patch.")
    if literal and patch.new:
        executable = patch.new_mode == "100755"
        data, whole = _unpack(cursor, rows[:1000], SAMPLE_BYTES)
        known = is_known_format(patch.new, data, executable=executable)
        if not known and not whole:
            data, whole = _unpack(cursor, rows, SAMPLE_BYTES + len(rows) * _MOST_BYTES_A_ROW)
        patch.inspected = (known or whole) and is_binary(patch.new, data, executable=executable)
        patch.content = "binary" if patch.inspected else "withheld"


def _unpack(cursor: Cursor, rows: list[str], most: int) -> tuple[bytes, bool]:
    """The start of the content, and whether that is all of it."""
    unpacker = zlib.decompressobj()
    try:
        data = unpacker.decompress(b"".join(base64.b85decode(row[1:]) for row in rows), min(most, MAX_DIFF_BYTES))
    except (ValueError, zlib.error):
        raise cursor.error("the binary patch above is damaged.") from None
    return data, unpacker.eof
