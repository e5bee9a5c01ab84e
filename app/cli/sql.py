"""`lensgate sql`."""

import sys
from enum import StrEnum
from typing import Annotated

from typer import Argument, Option


class SqlFormat(StrEnum):
    table = "table"
    json = "json"
    csv = "csv"


def sql(
    query: Annotated[str, Argument(help="One SELECT in DuckDB's dialect, or - to read it from stdin.")],
    format: Annotated[SqlFormat, Option(case_sensitive=False)] = SqlFormat.table,
) -> None:
    """Run a read-only query on the recorded events. `SHOW TABLES` lists the views."""
    from lensgate.adapters.store import reading
    from lensgate.cli.console import emit
    from lensgate.domain.text import decode
    from lensgate.reports.stats.rows import as_csv, as_json, as_table

    text = decode(sys.stdin.buffer.read() if query == "-" else query.encode(errors="replace"))
    write = {SqlFormat.table: as_table, SqlFormat.json: as_json, SqlFormat.csv: as_csv}[format]
    emit(write(*reading.query(text)))
