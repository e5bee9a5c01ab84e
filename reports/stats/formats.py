"""`lensgate stats` in each format."""

from textwrap import indent, wrap

from lensgate.domain.base import Frozen
from lensgate.domain.statistics import LensPair, LensStats, PanelStats, Period, Statistics
from lensgate.reports.safe import defuse, inert_json, one_line, plain
from lensgate.reports.stats.conclusions import Answer, answers
from lensgate.reports.stats.rows import aligned_table, as_csv
from lensgate.reports.stats.tables import Table, caveats, gate_failures, scope, summary, tables

_WIDTH = 110
_PARTS: dict[str, type[Frozen]] = {"lenses": LensStats, "agreement": LensPair, "panels": PanelStats, "timeline": Period}


def render_stats(stats: Statistics, format: str, part: str = "lenses") -> str:
    """Render the statistics. A CSV file holds one table, which `part` chooses."""
    if format == "json":
        return inert_json(stats.model_dump(mode="json"))
    if format == "csv":
        fields = [*_PARTS[part].model_fields, *_PARTS[part].model_computed_fields]
        return as_csv(fields, [[getattr(row, field) for field in fields] for row in getattr(stats, part)])
    if format == "html":
        from lensgate.reports.stats.page import render_page

        return render_page(stats)
    title = plain(one_line(f"Statistics for {scope(stats)}"))
    failed = (
        [f"{sum(stats.failed_gate.values()):,} failed the gate: {gate_failures(stats)}."] if stats.failed_gate else []
    )
    blocks = ["\n".join([title, plain(summary(stats)), *failed, *caveats(stats), ""])]
    blocks += map(_answer, answers(stats.conclusions)) if stats.reviews else ()
    blocks += (f"{table.title}\n{_table(table)}{table.note}\n" for table in tables(stats))
    return "\n".join(blocks)


def _answer(answer: Answer) -> str:
    lines = []
    for point in answer.points:
        lines += _wrapped(f"{point.subject}: {point.text}" if point.subject else point.text, "  ", "    ")
        lines += (line for detail in point.details for line in _wrapped(detail, "    - ", "      "))
    if answer.table:
        lines += indent(_table(answer.table), "    ").splitlines()
    return defuse("\n".join([answer.question, *lines, *_wrapped(answer.note, "  ", "  "), ""]))


def _wrapped(text: str, first: str, rest: str) -> list[str]:
    return wrap(
        one_line(text),
        _WIDTH,
        initial_indent=first,
        subsequent_indent=rest,
        break_long_words=False,
        break_on_hyphens=False,
    )


def _table(table: Table) -> str:
    return aligned_table(table.header, table.rows, [index >= table.names for index in range(len(table.header))])
