"""Statistics, read through the same views that analysts use."""

from concurrent.futures import ThreadPoolExecutor
from datetime import UTC
from typing import Any

from duckdb import DuckDBPyConnection as Connection

from lensgate.adapters.store import reading, schema
from lensgate.adapters.store.schema import literal
from lensgate.domain.events import timestamp
from lensgate.domain.statistics import Filters, LensPair, Period, Statistics, lens_stats, panel_stats, timeline


def statistics(filters: Filters) -> Statistics:
    return reading.read(lambda connection: _gather(connection, filters))


def _gather(connection: Connection, filters: Filters) -> Statistics:
    _filter_views(connection, filters)
    # The lens filter comes last, as agreement needs the votes of the others.
    lens = _equal("lens", filters.lens)
    took_part = "true"
    if filters.lens or filters.model:
        took_part = f"run_key IN (SELECT run_key FROM internal.latest WHERE type = 'lens_run' AND {lens})"
    lenses, agreement, outcomes, [spent], [lines], found = _query_concurrently(
        connection,
        f"SELECT * FROM lens_stats WHERE {lens} ORDER BY panel DESC, profile, lens <> 'finder', lens",
        "SELECT * FROM lens_agreement ORDER BY profile, voters, lens_a, lens_b",
        f"""SELECT outcome, count(*) AS reviews, min(ts) AS first, max(ts) AS last FROM internal.latest
            WHERE type = 'review' AND {took_part} GROUP BY outcome ORDER BY outcome""",
        f"SELECT sum(cost_usd) AS cost, count_if(unpriced) AS unpriced FROM internal.calls WHERE paid AND {lens}",
        f"SELECT sum(malformed) AS bad FROM internal.positions WHERE {_equal('project', filters.project)}",
        _new_findings(filters),
    )
    pairs = [LensPair(**row) for row in agreement]
    if filters.lens:
        pairs = [pair for pair in pairs if filters.lens in pair.voters.split(", ")]
    unit, periods = timeline([Period(**row) for row in found])
    return Statistics(
        filters=filters,
        first_review_at=min((row["first"].replace(tzinfo=UTC) for row in outcomes), default=None),
        last_review_at=max((row["last"].replace(tzinfo=UTC) for row in outcomes), default=None),
        reviews={row["outcome"]: row["reviews"] for row in outcomes},
        cost_usd="not reported" if spent["cost"] is None and spent["unpriced"] else spent["cost"] or 0.0,
        unpriced_calls=spent["unpriced"] or 0,
        malformed_lines=lines["bad"] or 0,
        lenses=tuple(map(lens_stats, lenses)),
        agreement=tuple(pairs),
        panels=tuple(panel_stats(pairs)),
        timeline_unit=unit,
        timeline=tuple(periods),
    )


def _query_concurrently(connection: Connection, *queries: str) -> list[list[dict[str, Any]]]:
    """Run queries concurrently, as planning one uses only one core."""
    [(catalog,)] = connection.execute("SELECT current_database()").fetchall()

    def rows(sql: str) -> list[dict[str, Any]]:
        with connection.cursor() as cursor:
            cursor.execute(f"SET enable_progress_bar = false; USE {catalog}; {sql}")
            names = [column[0] for column in cursor.description]
            return [dict(zip(names, row, strict=True)) for row in cursor.fetchall()]

    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(rows, queries))


def _equal(column: str, value: str | None) -> str:
    return "true" if value is None else f"{column} = {literal(value)}"


def _filter_views(connection: Connection, filters: Filters) -> None:
    """Define the views again, in memory, over the chosen events. Labels given outside the period still apply."""
    terms = [_equal("project", filters.project)] if filters.project else []
    if filters.model:
        # As for a review, the provider may be left out.
        bare = _equal("substr(model, strpos(model, '/') + 1)", filters.model)
        terms.append(f"(type = 'review' OR {_equal('model', filters.model)} OR {bare})")
    if filters.since:
        terms.append(f"ts >= {literal(timestamp(filters.since))}::TIMESTAMP")
    if filters.until:
        terms.append(f"ts < {literal(timestamp(filters.until))}::TIMESTAMP")
    if terms:
        connection.execute(f"""
            USE memory;
            CREATE SCHEMA internal;
            CREATE VIEW internal.log AS SELECT * FROM store.internal.log;
            CREATE VIEW internal.positions AS SELECT * FROM store.internal.positions;
            CREATE VIEW internal.selected AS SELECT * FROM store.internal.log WHERE {" AND ".join(terms)};
            {schema.views()}
        """)


def _new_findings(filters: Filters) -> str:
    """Return SQL for new findings over all attempts, as a blocking one is often dismissed and its run retried."""
    backed = "true"
    if filters.lens:
        own = _equal("lens", filters.lens)
        backed = f"{own} OR ballot_key IN (SELECT ballot_key FROM internal.selected WHERE keep AND {own})"
    return f"""
        SELECT first::DATE AS start, count(*) FILTER (gated) AS gating,
            count(*) FILTER (kept AND NOT gated) AS advisory, count(*) FILTER (NOT kept) AS not_kept
        FROM (
            SELECT min(ts) AS first, bool_or(gating) AS gated, bool_or(status = 'kept') AS kept
            FROM internal.selected WHERE type = 'finding' AND ({backed}) GROUP BY finding_key
        )
        GROUP BY start ORDER BY start
    """
