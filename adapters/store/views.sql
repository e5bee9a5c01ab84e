-- The views of events.duckdb. They keep to what DuckDB 1.0 reads with no extension, and docs/analysts.md lists them.
-- `internal.selected` is all of `internal.log` in the file; `lensgate stats` narrows it in memory to apply its filters.

-- A retried run counts once, by the latest attempt that was recorded to its end.
CREATE VIEW internal.latest AS
SELECT * FROM internal.selected AS events
ANTI JOIN (
    SELECT run_key, coalesce(max(attempt) FILTER (type = 'review'), 1) AS attempt
    FROM internal.log WHERE attempt > 1 GROUP BY run_key
) AS retried ON events.run_key = retried.run_key AND events.attempt <> retried.attempt;

-- Of the cached copies of an answer none counts, unless the original is not here. Then the first does.
CREATE VIEW internal.ballots AS
SELECT *, NOT cached OR seq IN (
    SELECT min(seq) FROM internal.latest
    ANTI JOIN (
        SELECT answer_key FROM internal.latest WHERE keep IS NOT NULL AND NOT cached
    ) AS originals USING (answer_key)
    WHERE keep IS NOT NULL AND cached GROUP BY answer_key
) AS counted
FROM internal.latest WHERE type = 'vote';

-- An answer replayed from an earlier attempt was paid for then. It counts here only if that attempt left no record.
CREATE VIEW internal.calls AS
SELECT *, (source = 'wire' AND (tries > 0 OR error_kind IS NULL)) OR seq IN (
    SELECT min(seq) FROM internal.log
    WHERE type = 'model_call' AND run_key IN (SELECT run_key FROM internal.log WHERE attempt > 1)
    GROUP BY run_key, answer_key, error_kind HAVING bool_and(source = 'run' AND NOT cached)
) AS paid,
    cost_usd IS NULL AND (error_kind IS NULL OR input_tokens > 0) AS unpriced
FROM internal.selected WHERE type = 'model_call';

-- Decisions and labels. One with no identity, as from an accept comment, takes that of the finding in its run.
CREATE VIEW internal.acts AS
WITH acts AS MATERIALIZED (
    -- These events belong to no attempt, and that is far quicker to scan for than their types.
    SELECT seq, type, ts, project, run_id, run_key, profile, lens, finding, finding_key, identity, code_digest, decision,
        reason, actor, source, "until", validity, outcome
    FROM internal.log WHERE attempt IS NULL AND type IN ('disposition', 'validation', 'outcome')
), matches AS (
    SELECT act.seq, arg_max(
        {'identity': found.identity, 'finding_key': found.finding_key},
        2 * coalesce(found.code_digest = act.code_digest, false)::INTEGER + (found.finding = act.finding)::INTEGER
    ) AS found
    FROM acts AS act JOIN internal.log AS found USING (run_key)
    WHERE act.identity IS NULL AND found.type = 'finding' AND found.identity IS NOT NULL
        AND (found.finding = act.finding OR (found.lens = act.lens AND found.code_digest = act.code_digest))
    GROUP BY act.seq
)
SELECT acts.* REPLACE (
    coalesce(found.identity, acts.identity) AS identity, coalesce(found.finding_key, acts.finding_key) AS finding_key
), coalesce(acts.identity, regexp_replace(finding, ':[^:]*$', '')) AS subject
FROM acts LEFT JOIN matches USING (seq);

-- A revocation reaches the decisions that were recorded under its `subject`, as at the gate.
CREATE VIEW internal.dispositions AS
SELECT *, CASE
    WHEN ts <= max(ts) FILTER (decision = 'revoked') OVER (PARTITION BY project, subject) THEN 'revoked'
    WHEN row_number() OVER (PARTITION BY project, subject, code_digest ORDER BY ts DESC, seq DESC) > 1
        THEN 'superseded'
    ELSE 'current'
END AS standing
FROM internal.acts WHERE type = 'disposition';

-- What people last said about each finding.
CREATE VIEW internal.labels AS
SELECT finding_key,
    last(decision ORDER BY ts, seq) FILTER (decision IS NOT NULL) AS decision,
    last(validity ORDER BY ts, seq) FILTER (validity IS NOT NULL) AS validity,
    last(outcome ORDER BY ts, seq) FILTER (outcome IS NOT NULL) AS outcome
FROM (
    SELECT finding_key, ts, seq, decision, validity, outcome FROM internal.dispositions WHERE standing = 'current'
    UNION ALL
    SELECT finding_key, ts, seq, NULL, validity, outcome FROM internal.acts WHERE type <> 'disposition'
)
GROUP BY finding_key;

CREATE VIEW events AS
SELECT event_id, schema_version, type, ts, project, run_id, attempt, head, request, panel, profile, lens, payload
FROM internal.selected;

CREATE VIEW model_calls AS
SELECT project, run_id, ts, head, request, attempt, panel, profile, lens, model, stage, name, call_key, source, cached,
    paid, tries, error_kind, latency_s,
    CASE WHEN paid THEN input_tokens ELSE 0 END AS input_tokens,
    CASE WHEN paid THEN output_tokens ELSE 0 END AS output_tokens,
    CASE WHEN paid THEN cost_usd ELSE 0 END AS cost_usd,
    cost_source
FROM internal.calls;

CREATE VIEW reviews AS
SELECT project, run_id, ts, head, request, base, source, attempt AS attempts, actor, version, started_at, duration_s,
    outcome, exit_code, tolerance, files, added, removed, findings, gaps, quality_score, passed AS contract_passed,
    mandatory_policy, reason AS bypass_reason,
    string_split(bypassed_lenses, chr(10)) AS bypassed_lenses, string_split(bypassed_rules, chr(10)) AS bypassed_rules,
    coalesce(paid_calls, 0) AS paid_calls, coalesce(cached_calls, 0) AS cached_calls,
    coalesce(unpriced_calls, 0) AS unpriced_calls,
    coalesce(spent.input_tokens, 0) AS input_tokens, coalesce(spent.output_tokens, 0) AS output_tokens,
    CASE WHEN unpriced_calls > 0 THEN spent.cost_usd ELSE coalesce(spent.cost_usd, 0) END AS cost_usd,
    coalesce(tracked, false) AS tracked
FROM internal.latest
LEFT JOIN (
    SELECT run_key, count(*) FILTER (paid) AS paid_calls, count(*) FILTER (cached) AS cached_calls,
        count(*) FILTER (paid AND unpriced) AS unpriced_calls,
        sum(input_tokens) FILTER (paid)::BIGINT AS input_tokens,
        sum(output_tokens) FILTER (paid)::BIGINT AS output_tokens,
        sum(cost_usd) FILTER (paid) AS cost_usd
    FROM internal.calls GROUP BY run_key
) AS spent USING (run_key)
WHERE type = 'review';

CREATE VIEW lens_runs AS
SELECT project, run_id, ts, head, request, panel, profile, lens, lens_version, model, cached,
    NOT cached OR seq IN (
        SELECT min(seq) FROM internal.latest
        WHERE type = 'lens_run' AND status <> 'CALL_FAILED' GROUP BY answer_key HAVING bool_and(cached)
    ) AS counted,
    status, coalesce(mandatory, false) AS mandatory, findings, calls, string_split(missing, chr(10)) AS missing,
    summary
FROM internal.latest WHERE type = 'lens_run';

CREATE VIEW findings AS
SELECT project, run_id, ts, head, request, panel, profile, lens, lens_version, model, cached, finding, finding_id,
    coalesce(identity, finding) AS identity, status, level, gating, category, file, line, summary, recommendation,
    source, novelty, cluster, code_digest, found.decision AS applied_decision,
    labels.decision, labels.validity, labels.outcome, severity, history
FROM internal.latest AS found LEFT JOIN internal.labels USING (finding_key)
WHERE type = 'finding';

CREATE VIEW votes AS
SELECT project, run_id, ts, head, request, profile, lens, lens_version, model, cached, counted, finding, finding_id,
    coalesce(identity, finding) AS identity, status, keep, error_kind, decisive, changes_level, voters, reasoning, call_key,
    severity, verdict, verdict_without
FROM internal.ballots;

CREATE VIEW decisions AS
SELECT project, run_id, made.ts, reviews.head, reviews.request, made.profile, made.lens, finding, decision, reason,
    coalesce(identity, finding) AS identity, made.actor, made.source, code_digest, "until", standing
FROM internal.dispositions AS made
LEFT JOIN (SELECT run_key, head, request FROM internal.latest WHERE type = 'review') AS reviews USING (run_key)
WHERE decision <> 'revoked';

CREATE VIEW feedback AS
SELECT project, run_id, ts, reviews.head, reviews.request, profile, lens, finding, type, validity, relevance, routing,
    outcome, note, actor, coalesce(own.identity, acts.identity, finding) AS identity
FROM internal.selected AS own
LEFT JOIN (SELECT seq, identity FROM internal.acts) AS acts USING (seq)
LEFT JOIN (SELECT run_key, head, request FROM internal.latest WHERE type = 'review') AS reviews USING (run_key)
WHERE type IN ('validation', 'routing_feedback', 'outcome');

CREATE VIEW lens_stats AS
WITH runs AS (
    SELECT lens_key, count(*) AS invocations, count(*) FILTER (cached) AS cached_invocations,
        count(*) FILTER (status = 'INSUFFICIENT_EVIDENCE') AS insufficient_evidence,
        count(*) FILTER (status = 'FAILED') AS objections
    FROM internal.latest WHERE type = 'lens_run' GROUP BY lens_key
), failures AS (
    -- Over all attempts: a retry mends the review, but the failure happened.
    SELECT lens_key, count(*) AS failed_votes
    FROM internal.selected WHERE type = 'vote' AND keep IS NULL GROUP BY lens_key
), spent AS (
    SELECT lens_key, count(*) AS paid_calls,
        count(*) FILTER (unpriced) AS unpriced_calls,
        count(*) FILTER (error_kind IS NULL) AS timed_calls,
        avg(latency_s) FILTER (error_kind IS NULL) AS mean_latency_s,
        quantile_cont(latency_s, 0.95) FILTER (error_kind IS NULL) AS p95_latency_s,
        sum(cost_usd) AS cost_usd,
        sum(cost_usd) / nullif(count(DISTINCT run_key) FILTER (cost_usd IS NOT NULL), 0) AS mean_cost_usd
    FROM internal.calls WHERE paid GROUP BY lens_key
), voted AS (
    SELECT lens_key, count(*) AS answered, count(*) FILTER (keep) AS keep_votes,
        count(*) FILTER (decisive) AS decisive_votes
    FROM internal.ballots WHERE counted AND keep IS NOT NULL GROUP BY lens_key
), strays AS MATERIALIZED (
    -- Labels on findings that were reviewed on another machine, or pruned, go to the lens that the label names.
    SELECT *, md5_number_lower(coalesce(profile, '') || '/' || lens || '/' || panel) AS lens_key FROM (
        SELECT CASE WHEN profile IS NULL THEN 'stakeholder' ELSE 'voting' END AS panel, profile,
            CASE WHEN profile IS NULL THEN lens ELSE 'finder' END AS lens, finding_key
        FROM internal.acts
        ANTI JOIN (SELECT finding_key FROM internal.log WHERE type = 'finding') AS known USING (finding_key)
        WHERE seq IN (SELECT seq FROM internal.selected WHERE type IN ('disposition', 'validation', 'outcome'))
    )
), backed AS (
    -- A lens answers for the findings that it raised or voted to keep, each once however many runs repeat it.
    SELECT lens_key, finding_key, bool_or(kept) AS kept, bool_or(novel) AS novel,
        -- The alphabet puts the gravest first.
        min(severity) FILTER (kept) AS severity
    FROM (
        SELECT lens_key, finding_key, status = 'kept' AS kept, novelty = 'NOVEL' AS novel, severity
        FROM internal.selected WHERE type = 'finding'
        UNION ALL
        SELECT lens_key, finding_key, status = 'kept', false, severity FROM internal.selected WHERE keep
        UNION ALL
        SELECT lens_key, finding_key, false, false, NULL FROM strays
    )
    GROUP BY lens_key, finding_key
), found AS (
    SELECT lens_key, count(*) FILTER (kept) AS findings, count(*) FILTER (novel) AS novel_findings,
        count(*) FILTER (validity = 'confirmed') AS confirmed, count(*) FILTER (validity = 'refuted') AS refuted,
        count(*) FILTER (decision = 'fix_now') AS fix_now, count(*) FILTER (decision = 'track') AS track,
        count(*) FILTER (decision = 'defer') AS defer, count(*) FILTER (decision = 'accept_risk') AS accept_risk,
        count(*) FILTER (decision = 'dismiss') AS dismiss, count(*) FILTER (outcome = 'fixed') AS fixed,
        count(*) FILTER (outcome = 'incident') AS incident, count(*) FILTER (outcome = 'no_effect') AS no_effect,
        count(*) FILTER (severity = 'critical') AS critical, count(*) FILTER (severity = 'major') AS major,
        count(*) FILTER (severity = 'minor') AS minor
    FROM backed LEFT JOIN internal.labels USING (finding_key) GROUP BY lens_key
), lenses AS (
    SELECT lens_key, any_value(panel) AS panel, any_value(profile) AS profile, any_value(lens) AS lens,
        count(DISTINCT run_key) FILTER (status IN (
            'CALL_FAILED', 'MALFORMED_OUTPUT', 'SAFETY_VALIDATION_FAILED', 'LENS_AGENT_UNAVAILABLE'
        )) AS failed_invocations
    FROM (
        SELECT lens_key, panel, profile, lens, run_key, status FROM internal.selected WHERE type = 'lens_run'
        UNION ALL
        SELECT lens_key, panel, profile, lens, NULL, NULL FROM strays
    )
    WHERE lens_key IS NOT NULL GROUP BY lens_key
)
SELECT panel, profile, lens,
    coalesce(invocations, 0) AS invocations, coalesce(cached_invocations, 0) AS cached_invocations,
    failed_invocations, coalesce(insufficient_evidence, 0) AS insufficient_evidence,
    coalesce(objections, 0) AS objections,
    coalesce(findings, 0) AS findings, coalesce(novel_findings, 0) AS novel_findings,
    coalesce(confirmed, 0) AS confirmed, coalesce(refuted, 0) AS refuted,
    confirmed / nullif(confirmed + refuted, 0) AS "precision",
    coalesce(fix_now, 0) AS fix_now, coalesce(track, 0) AS track, coalesce(defer, 0) AS defer,
    coalesce(accept_risk, 0) AS accept_risk, coalesce(dismiss, 0) AS dismiss,
    coalesce(fixed, 0) AS fixed, coalesce(incident, 0) AS incident, coalesce(no_effect, 0) AS no_effect,
    coalesce(paid_calls, 0) AS paid_calls, coalesce(unpriced_calls, 0) AS unpriced_calls,
    coalesce(timed_calls, 0) AS timed_calls, mean_latency_s, p95_latency_s, cost_usd, mean_cost_usd,
    coalesce(answered, 0) + coalesce(failed_votes, 0) AS votes, coalesce(keep_votes, 0) AS keep_votes,
    coalesce(failed_votes, 0) AS failed_votes, coalesce(decisive_votes, 0) AS decisive_votes,
    keep_votes / answered AS keep_rate,
    coalesce(failed_votes, 0) / nullif(coalesce(answered, 0) + coalesce(failed_votes, 0), 0) AS failure_rate,
    decisive_votes / answered AS decisive_rate,
    coalesce(critical, 0) AS critical, coalesce(major, 0) AS major, coalesce(minor, 0) AS minor
FROM lenses
LEFT JOIN runs USING (lens_key) LEFT JOIN failures USING (lens_key) LEFT JOIN spent USING (lens_key)
LEFT JOIN voted USING (lens_key) LEFT JOIN found USING (lens_key);

CREATE VIEW lens_agreement AS
WITH answered AS MATERIALIZED (
    SELECT ballot_key, profile, voters, lens, keep, counted FROM internal.ballots WHERE keep IS NOT NULL
), pairs AS (
    SELECT a.profile, a.voters, a.lens AS lens_a, b.lens AS lens_b, count(*) AS findings,
        count(*) FILTER (a.keep AND b.keep) AS both_keep, count(*) FILTER (a.keep AND NOT b.keep) AS only_a,
        count(*) FILTER (b.keep AND NOT a.keep) AS only_b, count(*) FILTER (NOT a.keep AND NOT b.keep) AS neither
    FROM answered AS a JOIN (SELECT ballot_key, lens, keep, counted FROM answered) AS b USING (ballot_key)
    WHERE a.lens < b.lens AND (a.counted OR b.counted)
    GROUP BY a.profile, a.voters, a.lens, b.lens
)
SELECT *, (both_keep + neither) / findings AS agreement,
    (both_keep::DOUBLE * neither - only_a::DOUBLE * only_b) / nullif(sqrt(
        (both_keep + only_a)::DOUBLE * (only_b + neither) * (both_keep + only_b) * (only_a + neither)
    ), 0) AS phi
FROM pairs;

CREATE VIEW as_of AS
SELECT project, coalesce(events, 0) AS events, first_event_at, last_event_at, ingested_at, bytes AS journal_bytes,
    malformed AS malformed_lines
FROM internal.positions
LEFT JOIN (
    SELECT project, count(*) AS events, min(ts) AS first_event_at, max(ts) AS last_event_at
    FROM internal.log GROUP BY project
) AS held USING (project);
