"""Render rows of untrusted values as an aligned table, CSV or JSON."""

import csv
import io
import json
import math
from collections.abc import Sequence
from datetime import UTC, date, datetime
from decimal import Decimal

from rich.cells import cell_len

from lensgate.reports.safe import defuse, inert_json, one_line, plain, spreadsheet_cell

ValueRow = Sequence[object]


def aligned_table(header: Sequence[str], rows: Sequence[Sequence[str]], right: Sequence[bool]) -> str:
    lines = [[one_line(text).replace("\t", "\\t") for text in row] for row in (header, *rows)]
    # One long value must not pad every other row.
    widths = [min(80, max(map(cell_len, column))) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])

    def pad(text: str, width: int, to_right: bool) -> str:
        room = " " * (width - cell_len(text))
        return room + text if to_right else text + room

    return defuse("\n".join("  ".join(map(pad, line, widths, right)).rstrip() for line in lines)) + "\n"


def as_table(header: Sequence[str], rows: Sequence[ValueRow]) -> str:
    right = [any(_is_number(row[index]) for row in rows) for index in range(len(header))]
    return aligned_table(header, [[_shown(value) for value in row] for row in rows], right)


def as_csv(header: Sequence[str], rows: Sequence[ValueRow]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(
        [value if _is_number(value) else spreadsheet_cell(plain(_text(value))) for value in row]
        for row in (header, *rows)
    )
    return text.getvalue()


def as_json(header: Sequence[str], rows: Sequence[ValueRow]) -> str:
    """Return one object for each row. A repeated column name gets a suffix, so that no value is lost."""
    names: list[str] = []
    for name in header:
        names.append(name if name not in names else f"{name}:{len(names) + 1}")
    return inert_json([dict(zip(names, map(_jsonable, row), strict=True)) for row in rows])


def _is_number(value: object) -> bool:
    return isinstance(value, int | float | Decimal) and not isinstance(value, bool)


def _shown(value: object) -> str:
    return "NULL" if value is None else f"{value:.10g}" if isinstance(value, float) else _text(value)


def _text(value: object) -> str:
    value = _jsonable(value)
    return "" if value is None else value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _jsonable(value: object) -> object:
    match value:
        case None | bool() | int() | str():
            return value
        case float() | Decimal() if math.isfinite(value):
            return float(value)
        case datetime():
            return (value if value.tzinfo else value.replace(tzinfo=UTC)).isoformat()
        case date():
            return value.isoformat()
        case list() | tuple():
            return [_jsonable(item) for item in value]
        case dict():
            return {str(key): _jsonable(item) for key, item in value.items()}
    return str(value)
