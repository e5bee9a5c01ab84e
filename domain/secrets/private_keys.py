"""Find the bodies of private keys. Only base64 that encodes no text is masked, even between the markers."""

import re
from collections.abc import Iterator

from lensgate.domain.secrets.shapes import Span, encoded_text

_MARKER = re.compile(r"----[- ](BEGIN|END) ([A-Z0-9 ]{1,40}?)[- ]----")
_BASE64 = re.compile(r"(?:\\[nr])*+([A-Za-z0-9+/]++={0,2})")
# What separates the rows of a key in a file, a string literal, a comment or a diff.
_BETWEEN_ROWS = re.compile(r"""(?:\\[nr]|[\s"',#*>\\.-]|\+(?=[\s"'])|//\s)*+""")
_ROW = re.compile(r"""\n[ \t"'#*>-]*+([A-Za-z0-9+/]{64,77}+)(?=(?:\\[nr]|[ \t\r"',+\\])*+(?:\n|\Z))""")
_LAST_ROW = re.compile(r"""[^\n]*+\n[ \t"'#*>-]*+([A-Za-z0-9+/]++={0,2})(?=(?:\\[nr]|[ \t\r"',+\\])*+(?:\n|\Z))""")
_FIRST_AND_LAST_ROW = re.compile(r"""[ \t"'#*>-]*+([A-Za-z0-9+/]++={0,2})(?:\\[nr]|[\s"',+\\])*+""")
_LONGEST_KEY = 32_000


def find_private_keys(text: str) -> Iterator[Span]:
    """Find key data in each stretch between markers, since a hunk may show either marker or neither."""
    start, opened = 0, None
    for marker in _MARKER.finditer(text):
        label = opened or (marker[2] if marker[1] == "END" else None)
        yield from _stretch(text, start, marker.start(), label, marked_start=opened is not None)
        start, opened = marker.end(), marker[2] if marker[1] == "BEGIN" else None
    yield from _stretch(text, start, len(text), opened, marked_start=opened is not None)


def is_key_row(line: str) -> bool:
    row = _ROW.match("\n" + line)
    return row is not None and _is_key_data(row[1])


def _stretch(text: str, start: int, end: int, label: str | None, *, marked_start: bool) -> Iterator[Span]:
    if label is None:
        yield from _rows(text, start, end, "possible-private-key", fewest=2)
    elif "PRIVATE" in label and marked_start:
        cut = min(end, start + _LONGEST_KEY)
        yield from _body(text, start, cut)
        yield from _rows(text, start, end, "private-key", fewest=1)
    elif "PRIVATE" in label:
        yield from _rows(text, start, end, "private-key", fewest=1)
        last = _FIRST_AND_LAST_ROW.fullmatch(text, start, end)
        if last and _is_last_row(last[1]):
            yield Span(*last.span(1), "private-key")


def _body(text: str, start: int, end: int) -> Iterator[Span]:
    previous = None
    for run in _BASE64.finditer(text, start, end):
        follows = previous is not None and _BETWEEN_ROWS.fullmatch(text, previous, run.start(1))
        if (len(run[1]) >= 20 and _is_key_data(run[1])) or (follows and _is_last_row(run[1])):
            yield Span(*run.span(1), "private-key")
            previous = run.end() if len(run[1]) >= 20 else None
        elif run[1] != "+":
            previous = None


def _rows(text: str, start: int, end: int, kind: str, *, fewest: int) -> Iterator[Span]:
    """Find runs of full-width rows, each with the short row that may end it."""
    stretch, shift = "\n" + text[start:end], start - 1
    runs: list[list[tuple[int, int]]] = []
    for row in _ROW.finditer(stretch):
        if _is_key_data(row[1]):
            if not runs or stretch.find("\n", runs[-1][-1][1]) != row.start():
                runs.append([])
            runs[-1].append(row.span(1))
    for run in runs:
        if len(run) >= fewest:
            last = _LAST_ROW.match(stretch, run[-1][1])
            for left, right in [*run, last.span(1)] if last and _is_last_row(last[1]) else run:
                yield Span(left + shift, right + shift, kind)


def _is_key_data(run: str) -> bool:
    """Whether base64 looks like key data, and not like a hex digest, a path, a name or an encoded script."""
    capitals = len(re.findall("[A-Z]", run))
    mixed = capitals >= min(6, len(run) / 5) and (not run.isupper() or "AAAAAAAA" in run)
    return mixed and not re.fullmatch("(?:[A-Z][a-z]{2,}+|/)++", run) and encoded_text(run) is None


def _is_last_row(run: str) -> bool:
    return len(run.removeprefix("+")) % 4 in (0, 3) and (run.endswith("=") or _is_key_data(run))
