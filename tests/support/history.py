"""Review results with chosen votes, calls and times, for testing what the store makes of them."""

from datetime import UTC, datetime, timedelta

from lensgate.domain.base import digest
from lensgate.domain.calls import CallRecord, Failure, FailureKind
from lensgate.domain.change import Origin
from lensgate.domain.decisions import Decision
from lensgate.domain.result import Meta, ProfileRun, ReviewResult
from lensgate.domain.stakeholder.findings import Evidence, LensFinding
from lensgate.domain.voting.findings import Finding, Vote
from lensgate.domain.voting.profile import Thresholds

START = datetime(2026, 3, 2, 12, tzinfo=UTC)
LENSES = ("reachability", "impact", "defenses")
MODEL = "anthropic/large"


def day(number):
    return START + timedelta(days=number)


def call(lens, key, *, profile="security", source="wire", failed=False, cost=0.01, latency=1.0, model=MODEL):
    return CallRecord(
        name=f"call:{lens}",
        stage="vote" if lens else "find",
        model=model,
        key=digest(key),
        lens=lens,
        profile=profile,
        source=source,
        attempts=int(source == "wire"),
        input_tokens=0 if failed else 1000,
        output_tokens=0 if failed else 100,
        latency_s=latency,
        cost_estimate_usd=None if failed else cost,
        failure=Failure(kind=FailureKind.TRANSIENT, detail="HTTP 500") if failed else None,
    )


def finding(name, ballot, *, summary="A query is built from input.", profile="security", lenses=LENSES):
    """`ballot` has a letter for each lens: `k` keeps, `r` rejects and `x` failed."""
    votes = [
        Vote(
            lens=lens,
            lens_version="v1",
            model=MODEL,
            keep={"k": True, "r": False, "x": None}[letter],
            reasoning="The value reaches the query unchanged.",
            error_kind=FailureKind.TRANSIENT if letter == "x" else None,
            call_key=digest(f"{name}/{lens}"),
        )
        for lens, letter in zip(lenses, ballot, strict=True)
    ]
    return Finding(
        id=name,
        fingerprint=name,
        profile=profile,
        file="app/db.py",
        line=12,
        category="CWE-89",
        summary=summary,
        recommendation="Bind the value.",
        evidence="12 + query(text)",
        confidence={3: "high", 2: "medium"}.get(ballot.count("k")),
        votes=tuple(votes),
        code_digest="code",
        gating=ballot == "kkk",
    )


def result(run_id, findings=(), *, project="shop", at=START, attempt=1, source="wire", calls=None, **parts):
    """Unless `calls` is given there is one finder call at $0.10 and one call at $0.01 for each vote."""
    if calls is None:
        calls = [call(None, f"find/{[each.id for each in findings]}", source=source, cost=0.1, latency=10)] + [
            call(vote.lens, f"{each.id}/{vote.lens}", profile=each.profile, source=source, failed=vote.keep is None)
            for each in findings
            for vote in each.votes
        ]
    lost = [each for each in findings if not each.confidence]
    open_question = [each for each in lost if sum(vote.keep is not False for vote in each.votes) > 1]
    policy = Thresholds(high=3, medium=2, low=None)
    lenses = {"security": LENSES} | {each.profile: tuple(vote.lens for vote in each.votes) for each in findings}
    failed = any(each.gating for each in findings)
    return ReviewResult(
        run_id=run_id,
        outcome="fail" if failed else "pass",
        exit_code=int(failed),
        kept=tuple(each for each in findings if each.confidence),
        unreviewed=tuple(open_question),
        discarded=tuple(each for each in lost if each not in open_question),
        meta=Meta(
            version="0.1.0",
            project=project,
            started_at=at - timedelta(seconds=30),
            finished_at=at,
            attempt=attempt,
            origin=Origin(source="commits", base="b" * 40, head=digest(run_id, length=40), request=7),
            profiles={
                name: ProfileRun(policy=policy, fail_on="high", lenses=own, models={"finder": MODEL})
                for name, own in lenses.items()
            },
            calls=tuple(calls),
        ),
        **parts,
    )


def lens_finding(claim, *, lens="insider-abuse", novelty="NOT_MEASURED"):
    return LensFinding(
        finding_id=f"{lens}:{claim}:0a1b2c3d",
        lens=lens,
        evidence_key="file_line:admin/export.py:4",
        evidence=Evidence(kind="file_line", description="No record.", source="diff", path="admin/export.py", line=4),
        claim_key=claim,
        control_or_asset="audit-log",
        stakeholder_frame="An export leaves no record.",
        middle_fields={},
        required_proof="An audit entry.",
        recommended_action="Record each export.",
        remediation_key="audit-exports",
        remediation_effect="ADD",
        severity="AUDIT_GAP",
        decision_impact="BLOCKING",
        evidence_strength="STRONG",
        inference_status="DIRECTLY_SUPPORTED",
        urgency="PRE_SHIP",
        confidence_evidence_exists="HIGH",
        confidence_interpretation_correct="HIGH",
        confidence_consequence_material="HIGH",
        novelty_vs_tech_review=novelty,
        code_digest="code",
    )


def decision(name, what="dismiss", *, at=START, code="code", **fields):
    return Decision(finding=name, decision=what, code_digest=code, decided_at=at, decided_by="dev-1", **fields)
