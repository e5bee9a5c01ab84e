"""File names as diff programs write them: quoted, prefixed and followed by a date."""

import posixpath
import re

from lensgate.domain.text import decode_path

_QUOTED = re.compile(r'"((?:[^"\\]|\\.)*+)"')
_ESCAPE = re.compile(rb"\\([0-3][0-7]{2}|x[0-9a-f]{2}|.)")
_LETTERS = {b"a": b"\a", b"b": b"\b", b"t": b"\t", b"n": b"\n", b"v": b"\v", b"f": b"\f", b"r": b"\r"}
_SPACED_DATE = re.compile(r" (\d{4}-\d\d-\d\d \d\d:\d\d:\d\d[.\d]*(?: [+-]\d{4})?)$")
_LONGEST_PREFIX = 100


def unquote(name: str) -> str:
    quoted = _QUOTED.fullmatch(name)
    return decode_path(_ESCAPE.sub(_unescape, quoted[1].encode())) if quoted else name


def _unescape(escape: re.Match[bytes]) -> bytes:
    code = escape[1]
    if len(code) == 1:
        return _LETTERS.get(code, code)
    return bytes([int(code[1:], 16) if code.startswith(b"x") else int(code, 8)])


def label(line: str) -> tuple[str | None, str]:
    """The name on a `---` or `+++` line, None for /dev/null, and the date or revision after it."""
    name, tab, note = line[4:].partition("\t")
    if not tab and (date := _SPACED_DATE.search(name)):
        name, note = name[: date.start()].rstrip(), date[1]
    elif not tab:  # Diff programs put a tab after a name that really ends in a space.
        name = name.rstrip(" ")
    return None if name == "/dev/null" else unquote(name), note


def same_file(old: str, new: str) -> str | None:
    """The path that two names share once each has lost its prefix, if it has one."""
    if old == new:
        return old.removeprefix("./") or None
    if is_outside(new):
        return None
    left, right = (name.removeprefix("./").partition("/")[2].lstrip("/") for name in (old, new))
    return left if left and left == right else None


def split_pair(pair: str, separator: str = " ") -> str | None:
    """The one path in `a/PATH b/PATH`. It may hold the separator itself, but the right one is near the middle."""
    middle = len(pair) // 2
    at = pair.find(separator, max(0, middle - _LONGEST_PREFIX))
    while 0 <= at <= middle + _LONGEST_PREFIX:
        if path := same_file(unquote(pair[:at]), unquote(pair[at + len(separator) :])):
            return path
        at = pair.find(separator, at + 1)
    return None


def one_path(old: str | None, new: str | None) -> str:
    """The path meant by two labels that tell of no rename, such as `x.orig` and `x`."""
    if old and new:
        return same_file(old, new) or new.removeprefix("b/" if old.startswith("a/") else "./")
    return (new.removeprefix("b/") if new else (old or "").removeprefix("a/")).removeprefix("./")


def is_outside(path: str) -> bool:
    """Whether a path is absolute, or climbs out of the folder that it starts from."""
    return posixpath.normpath(path).startswith(("/", "../"))


def compared_folders(old: str | None, new: str | None) -> tuple[str, ...]:
    """`../old` and `../new`, for two outside paths that differ in one folder and nothing else."""
    if not old or not new or not is_outside(new := new.removeprefix("b/")):
        return ()
    left, right = (posixpath.normpath(name).split("/") for name in (old.removeprefix("a/"), new))
    differing = [at for at, (one, other) in enumerate(zip(left, right, strict=False), 1) if one != other]
    if len(left) != len(right) or len(differing) != 1 or differing[0] == len(left):
        return ()
    return "/".join(left[: differing[0]]), "/".join(right[: differing[0]])
