"""Statistics, read through the same views that analysts use."""

from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC
from typing import Any

from duckdb import DuckDBPyConnection as Connection

from lensgate.adapters.store import reading, schema
from lensgate.adapters.store.schema import literal
from lensgate.domain.events import timestamp
from lensgate.domain.statistics import (
    Contribution,
    Figure,
    Filters,
    FindingPlace,
    LensPair,
    LensStats,
    Period,
    Statistics,
    VerdictChange,
    conclusions,
    contribution,
    lens_stats,
    panel_stats,
    timeline,
)

_EXAMPLES = 3
_TRACKED = "run_key IN (SELECT run_key FROM internal.log WHERE tracked)"


def statistics(filters: Filters) -> Statistics:
    return reading.read(lambda connection: _gather(connection, filters))


def _gather(connection: Connection, filters: Filters) -> Statistics:
    _filter_views(connection, filters)
    # The lens filter comes last, as agreement needs the votes of the others.
    lens = _equal("lens", filters.lens)
    took_part = "true"
    if filters.lens or filters.model:
        took_part = f"run_key IN (SELECT run_key FROM internal.latest WHERE type = 'lens_run' AND {lens})"
    lenses, agreement, outcomes, [spent], [lines], found, fates, verdicts = _query_concurrently(
        connection,
        f"SELECT * FROM lens_stats WHERE {lens} ORDER BY panel DESC, profile, lens <> 'finder', lens",
        "SELECT * FROM lens_agreement ORDER BY profile, voters, lens_a, lens_b",
        f"""SELECT outcome, exit_code, count(*) AS reviews, min(ts) AS first, max(ts) AS last FROM internal.latest
            WHERE type = 'review' AND {took_part} GROUP BY ALL ORDER BY outcome""",
        f"""SELECT sum(cost_usd) AS cost, count_if(unpriced) AS unpriced,
                sum(cost_usd) FILTER (own) AS tracked_cost, count_if(unpriced AND own) AS tracked_unpriced
            FROM (SELECT *, panel = 'voting' AND {_TRACKED} AS own FROM internal.calls WHERE paid AND {lens})""",
        f"SELECT sum(malformed) AS bad FROM internal.positions WHERE {_equal('project', filters.project)}",
        _new_findings(filters),
        _fates(filters),
        f"""SELECT any_value(profile) AS profile, any_value(lens) AS lens, verdict, verdict_without,
                count(*) AS findings, max_by(ballot_key, ts, {_EXAMPLES}) FILTER (verdict <> verdict_without) AS latest
            FROM internal.ballots WHERE counted AND verdict_without IS NOT NULL AND {lens}
            GROUP BY lens_key, verdict, verdict_without ORDER BY findings DESC, verdict, verdict_without""",
    )
    each_lens = tuple(map(lens_stats, lenses))
    reviews: Counter[str] = Counter()
    exit_codes: Counter[int] = Counter()
    for row in outcomes:
        reviews[row["outcome"]] += row["reviews"]
        exit_codes[row["exit_code"] or 0] += row["reviews"]
    pairs = [LensPair(**row) for row in agreement]
    if filters.lens:
        pairs = [pair for pair in pairs if filters.lens in pair.voters.split(", ")]
    unit, periods = timeline([Period(**row) for row in found])
    return Statistics(
        conclusions=conclusions(
            {(row["severity"], row["fate"]): row["findings"] for row in fates},
            _cost(spent["tracked_cost"], spent["tracked_unpriced"]),
            _contributions(connection, each_lens, verdicts),
        ),
        filters=filters,
        first_review_at=min((row["first"].replace(tzinfo=UTC) for row in outcomes), default=None),
        last_review_at=max((row["last"].replace(tzinfo=UTC) for row in outcomes), default=None),
        reviews=reviews,
        failed_gate={str(code): number for code, number in sorted(exit_codes.items()) if code},
        cost_usd=_cost(spent["cost"], spent["unpriced"]),
        unpriced_calls=spent["unpriced"] or 0,
        malformed_lines=lines["bad"] or 0,
        lenses=each_lens,
        agreement=tuple(pairs),
        panels=tuple(panel_stats(pairs)),
        timeline_unit=unit,
        timeline=tuple(periods),
    )


def _cost(known: float | None, unpriced: int | None) -> Figure:
    return "not reported" if known is None and unpriced else known or 0.0


def _contributions(
    connection: Connection, lenses: tuple[LensStats, ...], verdicts: list[dict[str, Any]]
) -> list[Contribution]:
    keys = ", ".join(str(key) for row in verdicts for key in row["latest"] or ())
    places = {}
    if keys:
        sql = f"""SELECT ballot_key, finding_id AS id, run_id, file, line FROM internal.log
            WHERE type = 'finding' AND ballot_key IN ({keys})"""
        places = {row.pop("ballot_key"): FindingPlace(**row) for row in _query_concurrently(connection, sql)[0]}
    counted = defaultdict(list)
    for row in verdicts:
        latest = tuple(places[key] for key in row.pop("latest") or () if key in places)
        whose = row.pop("profile"), row.pop("lens")
        counted[whose].append(VerdictChange(**row, latest=latest))
    return [contribution(each, counted[each.profile, each.lens]) for each in lenses if each.votes]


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
    return f"""
        SELECT first::DATE AS start, count(*) FILTER (gated) AS gating,
            count(*) FILTER (kept AND NOT gated) AS advisory, count(*) FILTER (NOT kept) AS not_kept
        FROM (
            SELECT min(ts) AS first, bool_or(gating) AS gated, bool_or(status = 'kept') AS kept
            FROM internal.selected
            WHERE type = 'finding' AND status NOT IN ('fixed', 'outdated') AND ({_backed(filters)}) GROUP BY finding_key
        )
        GROUP BY start ORDER BY start
    """


def _fates(filters: Filters) -> str:
    """Return SQL that counts the chosen kept findings by what became of them, even after the period."""
    return f"""
        WITH chosen AS (
            -- The alphabet puts the gravest first.
            SELECT carried_key, min(severity) AS severity
            FROM internal.selected WHERE carried_key IS NOT NULL AND ({_backed(filters)}) GROUP BY carried_key
        ), followed AS (
            SELECT carried_key, max(ts) AS seen, arg_max(status, ts) AS status, arg_max(finding_key, ts) AS finding_key,
                arg_max_null(decision, ts) AS applied
            FROM internal.log WHERE carried_key IS NOT NULL AND {_TRACKED} GROUP BY carried_key
        ), decided AS (
            SELECT finding_key, max(ts) AS made, arg_max(decision, ts) AS decision
            FROM internal.log WHERE attempt IS NULL AND type = 'disposition' GROUP BY finding_key
        )
        SELECT severity, CASE
            WHEN status IS NULL THEN 'untracked'
            WHEN status = 'fixed' THEN 'fixed'
            WHEN if(made > seen, decision, applied) NOT IN ('fix_now', 'revoked') THEN 'cleared'
            WHEN status = 'outdated' THEN 'merged'
            ELSE 'open'
        END AS fate, count(*) AS findings
        FROM chosen LEFT JOIN followed USING (carried_key) LEFT JOIN decided USING (finding_key) GROUP BY ALL
    """


def _backed(filters: Filters) -> str:
    """Return the condition that the chosen lens raised a finding or voted for it."""
    own = _equal("lens", filters.lens)
    return (
        f"{own} OR ballot_key IN (SELECT ballot_key FROM internal.selected WHERE keep AND {own})"
        if filters.lens
        else own
    )
