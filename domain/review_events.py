"""The events of one attempt of a review, made from its result."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from lensgate.domain.base import digest
from lensgate.domain.calls import CallRecord
from lensgate.domain.decisions import AppliedDecision
from lensgate.domain.events import Event, EventType, make_event, timestamp
from lensgate.domain.result import ProfileRun, ReviewResult
from lensgate.domain.stakeholder.findings import LensFinding
from lensgate.domain.stakeholder.result import StakeholderResult
from lensgate.domain.voting.contribution import verdicts
from lensgate.domain.voting.findings import Finding, Vote
from lensgate.domain.voting.gate import Gate

FINDER = "finder"
"""A profile's finder is recorded as one of its lenses, so that its cost and precision show beside theirs."""

Data = dict[str, Any]
EventParts = tuple[EventType, tuple[str, ...], Data]
"""A type, what the event is about within its attempt, and its fields."""
Calls = dict[tuple[str, str | None, str | None], list[CallRecord]]
"""By panel, profile and lens."""


def review_events(result: ReviewResult, actor: str) -> list[Event]:
    """Build the events. `review` comes last, so that a partly written retry does not replace the attempt before."""
    meta = result.meta
    calls: Calls = defaultdict(list)
    judged = {judge.call_key for judge in result.contract.judges} if result.contract else set()
    for call in meta.calls:
        panel = "voting" if call.profile else "contract" if call.key in judged else "stakeholder"
        calls[panel, call.profile, call.lens or (FINDER if call.profile else None)].append(call)

    facts = [*_model_calls(calls), *_contract(result, calls)]
    for name, profile in meta.profiles.items():
        facts += _profile(result, name, profile, calls)
    if result.stakeholder:
        facts += _stakeholder(result.stakeholder, calls)
    facts.append(("review", (), _review(result, actor)))

    shared = {"attempt": meta.attempt, "head": meta.origin.head, "request": meta.origin.request}
    return [
        make_event(kind, meta.project, result.run_id, meta.finished_at, (str(meta.attempt), *subject), **shared, **data)
        for kind, subject, data in facts
    ]


def _review(result: ReviewResult, actor: str) -> Data:
    meta, stakeholder = result.meta, result.stakeholder
    bypass = stakeholder.bypass if stakeholder else None
    return {
        "outcome": result.outcome,
        "exit_code": result.exit_code,
        "actor": actor,
        "version": meta.version,
        "source": meta.origin.source,
        "base": meta.origin.base,
        "started_at": timestamp(meta.started_at),
        "duration_s": (meta.finished_at - meta.started_at).total_seconds(),
        "files": len(meta.coverage),
        "added": sum(row.added for row in meta.coverage),
        "removed": sum(row.removed for row in meta.coverage),
        "findings": len(result.kept) + (len(stakeholder.findings) if stakeholder else 0),
        "gaps": len(meta.incomplete),
        "tracked": meta.tracked,
        "tolerance": meta.tolerance,
        "quality_score": result.quality_score,
        "passed": result.contract.passed if result.contract else None,
        "mandatory_policy": stakeholder.mandatory_policy if stakeholder else "not_applicable",
        "reason": bypass.reason if bypass else None,
        "bypassed_lenses": list(bypass.lenses) if bypass else None,
        "bypassed_rules": list(bypass.rules) if bypass else None,
    }


def _model_calls(calls: Calls) -> Iterator[EventParts]:
    for (panel, profile, lens), records in calls.items():
        for index, call in enumerate(sorted(records, key=lambda call: (call.name, call.key))):
            data = call.model_dump(exclude={"key", "failure", "answered", "cost_estimate_usd", "attempts"}) | {
                "panel": panel,
                "lens": lens,
                "call_key": call.key,
                "cached": _from_cache(call),
                "tries": call.attempts,
                "cost_usd": call.cost_estimate_usd,
                "error_kind": call.failure.kind.value if call.failure else None,
            }
            yield "model_call", (panel, profile or "", lens or "", str(index)), data


def _lens_run(calls: Calls, panel: str, profile: str | None, lens: str, **data: object) -> EventParts:
    own = calls.get((panel, profile, lens), [])
    key = digest(*sorted(call.key for call in own)) if own else None
    about = {"panel": panel, "profile": profile, "lens": lens, "calls": len(own), "cached": _cached(own)}
    return "lens_run", (panel, profile or "", lens), about | {"call_key": key} | data


def _from_cache(call: CallRecord) -> bool:
    """Whether the answer came from the cache, directly or replayed from an earlier attempt."""
    return "cache" in (call.source, call.cost_source)


def _cached(calls: Sequence[CallRecord]) -> bool:
    return bool(calls) and all(map(_from_cache, calls))


def _decision_fields(decision: AppliedDecision | None) -> Data:
    """Return the fields of the decision in force. Shared and forge decisions have no event of their own."""
    if decision is None or decision.standing != "in_force":
        return {}
    return {"decision": decision.decision, "reason": decision.reason, "actor": decision.decided_by}


def _profile(result: ReviewResult, name: str, profile: ProfileRun, calls: Calls) -> Iterator[EventParts]:
    groups = {"kept": result.kept, "discarded": result.discarded, "unreviewed": result.unreviewed}
    groups |= {"fixed": result.fixed, "outdated": result.outdated}
    found = [(status, each) for status, group in groups.items() for each in group if each.profile == name]
    finder = {"model": profile.models.get(FINDER)}
    finder_calls = calls.get(("voting", name, FINDER), [])
    if finder_calls or found:
        failed = bool(finder_calls) and all(call.failure for call in finder_calls)
        kept = sum(status == "kept" for status, _ in found)
        yield _lens_run(calls, "voting", name, FINDER, status=_status(failed, kept), findings=kept, **finder)

    from_cache = {call.key for call in result.meta.calls if _from_cache(call)}
    from_cache -= {call.key for call in result.meta.calls if not _from_cache(call)}
    for status, finding in found:
        data = _finding(finding) | finder | {"status": status, "cached": _cached(finder_calls)}
        yield "finding", (name, finding.id), data
        if finding.history in (None, "new"):  # A carried finding's votes were counted when they were cast.
            yield from _votes(finding, status, Gate.of(profile), from_cache)

    for lens in profile.lenses:
        votes = [(status, vote) for status, each in found for vote in _cast_now(each) if vote.lens == lens]
        if votes:
            kept = sum(status == "kept" and vote.keep is True for status, vote in votes)
            status = _status(all(vote.keep is None for _, vote in votes), kept)
            who = {"model": votes[0][1].model, "lens_version": votes[0][1].lens_version}
            yield _lens_run(calls, "voting", name, lens, status=status, findings=kept, **who)


def _cast_now(finding: Finding) -> Sequence[Vote]:
    return finding.votes if finding.history in (None, "new") else finding.rechecks


def _status(failed: bool, findings: int) -> str:
    return "CALL_FAILED" if failed else "FINDINGS" if findings else "NO_MATERIAL_FINDINGS"


def _finding_keys(finding: Finding) -> Data:
    return {"finding": finding.fingerprint, "finding_id": finding.id, "identity": finding.identity or None}


def _finding(finding: Finding) -> Data:
    same = {"profile", "file", "line", "category", "summary", "recommendation", "source", "code_digest", "gating"}
    data = {"panel": "voting", "lens": FINDER, **_finding_keys(finding), "level": finding.confidence}
    data |= {"severity": finding.severity, "history": finding.history}
    return data | finding.model_dump(include=same) | _decision_fields(finding.decision)


def _votes(finding: Finding, status: str, gate: Gate, from_cache: set[str]) -> Iterator[EventParts]:
    keeps = sum(vote.keep is True for vote in finding.votes)
    level = gate.policy.level(keeps)
    for vote in finding.votes:
        flipped = gate.policy.level(keeps + (-1 if vote.keep else 1))
        answered = vote.keep is not None
        data = vote.model_dump(mode="json", exclude={"context", "lookups", "error"}) | {
            "panel": "voting",
            "profile": finding.profile,
            **_finding_keys(finding),
            "status": status,
            "voters": ", ".join(sorted(each.lens for each in finding.votes)),
            "cached": vote.call_key in from_cache,
            "decisive": (flipped is None) != (level is None) if answered else None,
            "changes_level": flipped != level if answered else None,
        }
        data["verdict"], data["verdict_without"] = verdicts(finding.votes, vote.lens, gate) or (None, None)
        yield "vote", (finding.profile, finding.id, vote.lens), data


def _contract(result: ReviewResult, calls: Calls) -> Iterator[EventParts]:
    for judge in result.contract.judges if result.contract else ():
        status = "CALL_FAILED" if judge.error else "PASSED" if judge.passed else "FAILED"
        data = judge.model_dump(include={"model", "lens_version", "summary"})
        yield _lens_run(calls, "contract", None, judge.lens, status=status, findings=0, **data)


def _stakeholder(result: StakeholderResult, calls: Calls) -> Iterator[EventParts]:
    for run in result.lenses:
        who = {"panel": "stakeholder", "lens": run.lens, "lens_version": run.lens_version, "model": run.model}
        own = [finding for finding in result.findings if finding.lens == run.lens]
        cached = _cached(calls.get(("stakeholder", None, run.lens), []))
        # By place and not by id, as the event's id is published and would confirm a guess at the finding's.
        for index, finding in enumerate(own):
            yield "finding", (run.lens, str(index)), who | _lens_finding(finding) | {"cached": cached}

        same = {"status", "mandatory", "lens_version", "model", "safety", "rejected", "below_threshold", "beyond_limit"}
        data = run.model_dump(include=same) | {"missing": list(run.missing_required), "summary": run.detail}
        yield _lens_run(calls, "stakeholder", None, run.lens, findings=len(own), **data)
        if run.status == "INSUFFICIENT_EVIDENCE":
            lacking = {"missing": list(run.missing_required), "reason": run.why_insufficient}
            yield "insufficient_evidence", (run.lens,), who | lacking
        if run.status in ("MALFORMED_OUTPUT", "SAFETY_VALIDATION_FAILED") or run.rejected or run.malformed_lines:
            faults = run.model_dump(mode="json", include={"status", "rejected", "malformed_lines", "validation_errors"})
            yield "malformed_output", (run.lens,), who | faults
    if result.synthesis or result.synthesis_error:
        lists = result.synthesis.model_dump(mode="json") if result.synthesis else {}
        yield "synthesis", (), {"panel": "stakeholder", "reason": result.synthesis_error} | lists


def _lens_finding(finding: LensFinding) -> Data:
    return {
        "finding": finding.finding_id,
        "finding_id": finding.finding_id,
        "identity": finding.identity or None,
        "status": "kept",
        "file": finding.evidence.path,
        "line": finding.evidence.line,
        "category": finding.severity,
        "level": finding.decision_impact,
        "summary": finding.stakeholder_frame,
        "recommendation": finding.recommended_action,
        "novelty": finding.novelty_vs_tech_review,
        "novelty_vs_generic_adversarial": finding.novelty_vs_generic_adversarial,
        "evidence_key": finding.evidence_key,
        "evidence_strength": finding.evidence_strength,
        "cluster": finding.evidence_cluster_id,
        "code_digest": finding.code_digest,
        "gating": finding.gating,
    } | _decision_fields(finding.decision)
