"""Review results with chosen votes, calls and times, for testing what the store makes of them."""

from datetime import UTC, date, datetime, timedelta

from lensgate.adapters.store import journal
from lensgate.domain.base import digest
from lensgate.domain.calls import CallRecord, Failure, FailureKind
from lensgate.domain.change import Origin
from lensgate.domain.contract.result import ContractResult, Judgement
from lensgate.domain.decisions import Decision
from lensgate.domain.events import disposition_event, feedback_events, revocation_event
from lensgate.domain.result import Meta, ProfileRun, ReviewResult
from lensgate.domain.review_events import review_events
from lensgate.domain.stakeholder.findings import Evidence, LensFinding
from lensgate.domain.stakeholder.plan import Bypass
from lensgate.domain.stakeholder.result import LensRun, StakeholderResult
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


# The votes of reachability, impact and defenses on twelve findings. Tests hold figures worked out from these by hand.
BALLOTS = ("kkk", "kkk", "kkk", "kkr", "kkr", "krk", "krr", "krr", "rkr", "rrk", "rrr", "rrr")


def record_known_history():
    """Two reviews of six findings, the first repeated from the cache and the second retried; then three others."""
    found = [finding(f"f{number}", ballot) for number, ballot in enumerate(BALLOTS, 1)]
    first, second = found[:6], found[6:]
    broken = result("r2", [finding("f7", "krx"), *second[1:]], at=day(2))
    asked_again = call("defenses", "f7/defenses", latency=4)
    replayed = [each for each in result("r2", second, source="run").meta.calls if each.key != asked_again.key]

    insider = {"lens": "insider-abuse", "mandatory": True, "model": "openai/small", "lens_version": "v2"}
    lacking = LensRun(**insider, status="INSUFFICIENT_EVIDENCE", missing_required=("privileged_role_model",))
    raised = StakeholderResult(
        lenses=(LensRun(**insider, status="FINDINGS"),),
        findings=(lens_finding("no-audit", novelty="NOVEL"), lens_finding("no-approval")),
    )
    bypass = Bypass(reason="Hotfix for the outage", lenses=("insider-abuse",), rules=("admin_exports",))
    judge = Judgement(lens="security", passed=False, summary="No limit.", model=MODEL, call_key=digest("judge"))
    other_calls = [
        call("insider-abuse", "lens", profile=None, cost=None, latency=20, model="openai/small"),
        call("security", "judge", profile=None, cost=0.05, latency=6),
    ]
    contract = ContractResult(passed=False, judges=(judge,))
    bypassed = StakeholderResult(mandatory_policy="bypassed", bypass=bypass)
    for review in (
        result("r1", first),
        result("r1-again", first, at=day(1), source="cache"),
        broken,
        result("r2", second, at=day(3), attempt=2, calls=[*replayed, asked_again]),
        result("r3", project="admin", at=day(30), calls=[], stakeholder=StakeholderResult(lenses=(lacking,))),
        result("r4", project="admin", at=day(31), calls=other_calls, stakeholder=raised, contract=contract),
        result("r5", project="admin", at=day(32), calls=[], stakeholder=bypassed),
    ):
        journal.append(review.meta.project, review_events(review, "dev-1"))

    def decided(name, what, number, **fields):
        return disposition_event("shop", "r1", decision(name, what, at=day(number), **fields), profile="security")

    def labelled(name, number, **labels):
        return feedback_events("shop", "r1", name, profile="security", by="dev-2", at=day(number), **labels)

    journal.append(
        "shop",
        [
            decided("f1", "dismiss", 4),
            decided("f1", "fix_now", 5),
            decided("f2", "accept_risk", 4, reason="Internal only", until=date(2026, 9, 1)),
            decided("f3", "dismiss", 4),
            revocation_event("shop", "r1", "f3", profile="security", at=day(5)),
            decided("f6", "dismiss", 4),
            *labelled("f1", 4, validity="refuted"),
            *labelled("f1", 5, validity="confirmed", outcome="fixed"),
            *labelled("f2", 5, validity="confirmed"),
            *labelled("f3", 5, validity="unsure"),
            *labelled("f4", 5, validity="confirmed"),
            *labelled("f6", 5, validity="refuted"),
            *labelled("f7", 5, validity="confirmed", outcome="incident"),
            *feedback_events("shop", "r1", None, lens="insider-abuse", routing="missed", at=day(5)),
        ],
    )
