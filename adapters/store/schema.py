"""The tables of events.duckdb, and the statement that fills them. The views are in views.sql."""

from importlib.resources import files

from lensgate.domain.base import digest
from lensgate.domain.events import EVENT_TYPES

VERSION = 1
"""The database is derived, so a change of layout needs no migration: an older file is built again."""

_FIELDS = {
    "VARCHAR": "event_id type project run_id head base panel profile lens lens_version model finding finding_id status "
    "source actor outcome version tolerance mandatory_policy reason note name stage call_key cost_source error_kind "
    "file category level summary recommendation novelty cluster code_digest decision voters reasoning validity "
    "verdict verdict_without relevance routing identity severity history",
    "INTEGER": "schema_version attempt exit_code files added removed findings gaps calls tries line",
    "BIGINT": "request input_tokens output_tokens",
    "DOUBLE": "duration_s quality_score latency_s cost_usd",
    "BOOLEAN": "cached passed mandatory gating keep decisive changes_level tracked",
    "TIMESTAMP": "ts started_at",
    "DATE": "until",
    "VARCHAR[]": "bypassed_lenses bypassed_rules missing",
}
COLUMNS = {name: kind for kind, names in _FIELDS.items() for name in names.split()}

# DuckDB 1.0 cannot read a list column that 2.0 wrote, so lists are stored as text and split by the views.
_LISTS = _FIELDS["VARCHAR[]"].split()

# The views join and group on these 64-bit digests, which is several times faster than on the text.
_KEYS = {
    "run_key": "project || '/' || run_id",
    # A stakeholder finding from CI has no id, so each of its events counts as a finding.
    "finding_key": "project || '/' || coalesce(identity, finding, CASE WHEN type = 'finding' THEN event_id END)",
    # A carried finding keeps its fingerprint and id through a rename, which changes its identity.
    "carried_key": "CASE WHEN type = 'finding' AND panel = 'voting' AND status IN ('kept', 'fixed', 'outdated') "
    "THEN project || '/' || finding || '/' || finding_id END",
    "ballot_key": "project || '/' || run_id || '/' || profile || '/' || finding_id",
    "lens_key": "coalesce(profile, '') || '/' || lens || '/' || panel",
    "answer_key": "nullif(call_key, '')",
}


def literal(text: object) -> str:
    """Quote a value as an SQL literal. Binding a parameter would make DuckDB import pandas, if installed."""
    return "'" + str(text).replace("'", "''") + "'"


def views() -> str:
    return files(__package__).joinpath("views.sql").read_text(encoding="utf-8")


def tables() -> str:
    stored = COLUMNS | dict.fromkeys(_LISTS, "VARCHAR") | dict.fromkeys(_KEYS, "UBIGINT")
    columns = ", ".join(f'"{name}" {kind}' for name, kind in stored.items())
    return f"""
        CREATE SCHEMA internal;
        CREATE TABLE internal.log ({columns}, payload VARCHAR, seq BIGINT);
        CREATE TABLE internal.layout (version INTEGER, digest VARCHAR);
        CREATE TABLE internal.positions (
            project VARCHAR, bytes BIGINT, mark VARCHAR, malformed BIGINT, ingested_at TIMESTAMP
        );
        CREATE VIEW internal.selected AS SELECT * FROM internal.log;
    """


def layout_digest() -> str:
    return digest(tables(), views(), length=16)


def stage(lines_file: object, longest: int) -> str:
    """Return SQL that parses journal lines into `staged`. A malformed line becomes a row that is not `valid`."""
    shape = "{" + ", ".join(f'"{name}": "{kind}"' for name, kind in COLUMNS.items()) + "}"
    return f"""
        CREATE OR REPLACE TEMP TABLE staged AS
        SELECT *, row_number() OVER () AS place, coalesce(
            event_id <> '' AND project <> '' AND run_id IS NOT NULL AND ts IS NOT NULL AND schema_version = 1
            AND type IN ({", ".join(map(literal, EVENT_TYPES))}), false) AS valid
        FROM (
            SELECT unnest(json_transform(json, {literal(shape)})), json::VARCHAR AS payload
            FROM read_ndjson_objects(
                {literal(lines_file)}, ignore_errors = true, hive_partitioning = false,
                maximum_object_size = {max(longest, 1 << 20)}
            )
        )
    """


def insert_staged() -> str:
    """Return SQL that adds the new staged events. Duplicates occur only within a run, which limits the search."""
    keys = ", ".join(f"md5_number_lower({text})" for text in _KEYS.values())
    joined = ", ".join(f"nullif(array_to_string({name}, chr(10)), '') AS {name}" for name in _LISTS)
    return f"""
        INSERT INTO internal.log
        SELECT * EXCLUDE (payload, place, valid) REPLACE ({joined}), {keys}, payload,
            -- The bytes read so far exceed every earlier number, and need no scan of the log.
            place + (SELECT coalesce(sum(bytes), 0) FROM internal.positions)
        FROM staged
        WHERE place IN (
            SELECT min(place) FROM staged
            ANTI JOIN (
                SELECT event_id FROM internal.log
                WHERE run_key IN (SELECT md5_number_lower({_KEYS["run_key"]}) FROM staged)
            ) AS known USING (event_id)
            WHERE valid GROUP BY event_id
        )
        ORDER BY place
    """
