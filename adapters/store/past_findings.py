"""The technical findings that a person or the panel has rejected, for `lensgate learn`."""

from collections.abc import Iterable
from datetime import UTC

from duckdb import DuckDBPyConnection as Connection

from lensgate.adapters.store import reading
from lensgate.adapters.store.schema import literal
from lensgate.domain.learning import PastFinding

_MOST_VOTED_DOWN = 2000


def past_findings(project: str, decided: Iterable[str]) -> list[PastFinding]:
    """Return, oldest first, the findings that were refuted, were never kept, or have one of these fingerprints.

    No stakeholder finding is read. Nor is one from a CI artifact, which has no text.
    """
    keys = ", ".join(map(literal, {"", *decided}))
    sql = f"""
        WITH own AS (SELECT * FROM internal.latest WHERE project = {literal(project)} AND panel = 'voting'),
        verdicts AS (
            SELECT finding_key, bool_and(status IN ('discarded', 'unreviewed')) AS never_kept,
                bool_or(status = 'fixed') AS fixed
            FROM own WHERE type = 'finding' GROUP BY finding_key
        ), voted_down AS (
            SELECT finding_key, last(reasoning ORDER BY ts, lens) AS objection
            FROM own JOIN verdicts USING (finding_key)
            WHERE type = 'vote' AND NOT keep AND status = 'discarded' AND never_kept AND reasoning IS NOT NULL
            GROUP BY finding_key ORDER BY max(ts) DESC, finding_key LIMIT {_MOST_VOTED_DOWN}
        ), refuted AS (
            SELECT finding_key, max(act.ts) AS refuted_at, last(note ORDER BY act.ts) AS note
            FROM internal.acts AS act JOIN (SELECT seq, note FROM internal.log WHERE type = 'validation') USING (seq)
            JOIN internal.labels USING (finding_key)
            WHERE act.validity = 'refuted' AND labels.validity = 'refuted' GROUP BY finding_key
        )
        SELECT finding_id AS id, finding AS fingerprint, coalesce(identity, finding) AS identity,
            coalesce(code_digest, '') AS code_digest, run_id, ts AS seen_at, profile, category, file, line,
            summary AS claim, refuted_at, coalesce(refuted.note, '') AS note, objection,
            coalesce(fixed OR labels.validity = 'confirmed' OR labels.outcome IN ('fixed', 'incident'), false) AS upheld
        FROM own JOIN verdicts USING (finding_key) LEFT JOIN voted_down USING (finding_key)
        LEFT JOIN refuted USING (finding_key) LEFT JOIN internal.labels USING (finding_key)
        WHERE type = 'finding' AND summary IS NOT NULL
            AND (finding IN ({keys}) OR refuted_at IS NOT NULL OR objection IS NOT NULL)
        ORDER BY ts, seq
    """

    def read(connection: Connection) -> list[PastFinding]:
        names = [column[0] for column in connection.execute(sql).description]
        rows = (dict(zip(names, row, strict=True)) for row in connection.fetchall())
        times = ("seen_at", "refuted_at")
        return [PastFinding(**row | {at: row[at] and row[at].replace(tzinfo=UTC) for at in times}) for row in rows]

    return reading.read(read)
