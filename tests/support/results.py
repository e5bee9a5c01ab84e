"""Realistic results of every outcome. All of it is scripted: no model wrote any of it.

Each builder takes keyword overrides for the fields of what it builds.
"""

from datetime import UTC, datetime, timedelta

from lensgate.domain.base import digest
from lensgate.domain.calls import FailureKind
from lensgate.domain.change import Excerpt, Origin
from lensgate.domain.contract.result import CheckResult, ContractResult, Detail, Judgement, LensVerdict, Panel
from lensgate.domain.decisions import AppliedDecision
from lensgate.domain.gaps import Gap, GapReason
from lensgate.domain.preview import PlannedCall, PlannedLens, Preview
from lensgate.domain.result import Coverage, Meta, ProfileRun, ReviewResult, Usage
from lensgate.domain.stakeholder import findings as lens
from lensgate.domain.stakeholder.plan import Bypass, ContextItem, Question
from lensgate.domain.stakeholder.result import LensRun, Omission, StakeholderResult
from lensgate.domain.voting.findings import Finding, Vote
from lensgate.domain.voting.lookups import LookupResult
from lensgate.domain.voting.profile import Thresholds

MODEL = "anthropic/claude-sonnet-5-5"
RUN_ID = "20261102-141503-7f3a"
STARTED = datetime(2026, 11, 2, 14, 15, 3, tzinfo=UTC)
ORIGIN = Origin(source="commits", base_ref="main", base="4be1c09d" * 5, head_ref="export", head="a17f52e3" * 5)
OUTAGE = "transient: HTTP 529, the provider is overloaded"
SECURITY = {
    "reachability": "`name` comes from the query string in `search()` and arrives here unchanged.",
    "impact": "The connection can read every tenant's rows, so a UNION exposes other customers' data.",
    "defenses": "Nothing between the route and this call escapes or validates the value.",
}
BUGS = {
    "real": "With 101 rows and a page size of 100 the range stops after the first page.",
    "introduced": "The loop is new in this change.",
    "consequential": "Customers would be missing from every export.",
}
REJECTION = "The code shown does not bear this out."
BYPASS = Bypass(reason="Hotfix for the outage; review follows", lenses=("insider-abuse",), rules=("admin_exports",))
LOOKUPS = (
    LookupResult(
        kind="uses",
        query="pages",
        excerpts=(Excerpt(path="app/jobs.py", start=7, end=10, role="caller"),),
        cut=True,
        note="1 of 14 uses is shown.",
    ),
    LookupResult(kind="search", query="PAGE_SIZE ="),
)
QUESTION = Question(
    item="privileged_role_model",
    lenses=("insider-abuse",),
    missing="No document says which staff roles exist and what each may do.",
    why="Without it, intended authority cannot be told from excess.",
    how="Name a file under artifacts in .lensgate/product-context.yaml.",
)


def votes(*keeps, reasons=SECURITY):
    """One vote for each lens: True keeps, False rejects, None failed."""
    seen = (
        Excerpt(path="app/db.py", start=9, end=14, role="enclosing", name="find_customer"),
        Excerpt(path="app/routes.py", start=20, end=26, role="caller", name="search"),
    )
    return tuple(
        Vote(lens=name, model=MODEL, keep=None, error=OUTAGE, error_kind=FailureKind.TRANSIENT)
        if keep is None
        else Vote(lens=name, model=MODEL, keep=keep, reasoning=reasoning if keep else REJECTION, context=seen)
        for (name, reasoning), keep in zip(reasons.items(), keeps, strict=True)
    )


def finding(**fields):
    fields = {
        "profile": "security",
        "file": "app/db.py",
        "line": 12,
        "category": "CWE-89",
        "summary": "The customer's name is interpolated into SQL, so a search can run any query.",
        "recommendation": "Pass `name` as a bound parameter.",
        "evidence": "10   def find_customer(db, name):\n"
        "11       cursor = db.cursor()\n"
        '12 -     cursor.execute("SELECT * FROM customers WHERE name = ?", (name,))\n'
        "12 +     cursor.execute(f\"SELECT * FROM customers WHERE name = '{name}'\")\n"
        "13       return cursor.fetchall()",
        "confidence": "high",
        "votes": votes(True, True, True),
        "code_digest": "c0de" * 4,
        "gating": True,
    } | fields
    fingerprint = fields.get("fingerprint") or digest(*(str(fields[key]) for key in ("file", "line", "category")))
    return Finding(**{"id": fingerprint[:8], "fingerprint": fingerprint} | fields)


def advisory(**fields):
    defaults = {
        "profile": "bugs",
        "file": "app/admin/exports.py",
        "line": 31,
        "category": "off-by-one",
        "summary": "The last, partly filled page is never exported.",
        "recommendation": "Round the number of pages up.",
        "evidence": "30 + def pages(total, size):\n31 +     for page in range(total // size):\n32 +         yield page",
        "confidence": "medium",
        "votes": votes(True, True, False, reasons=BUGS),
        "gating": False,
    }
    return finding(**defaults | fields)


def rated(severity, make=advisory, **fields):
    """A finding that every voter kept, at that severity."""
    ballots = votes(True, True, True, reasons=SECURITY if make is finding else BUGS)
    ballots = tuple(vote.model_copy(update={"severity": severity}) for vote in ballots)
    return make(**{"severity": severity, "confidence": "high", "votes": ballots} | fields)


def same_line(severity="major", **fields):
    """What the bugs profile says of the line that `finding` cites."""
    defaults = finding().model_dump(include={"file", "line", "evidence"}) | {
        "category": "logic",
        "summary": "A name with an apostrophe makes the query fail.",
        "recommendation": "Let the driver quote it.",
    }
    return rated(severity, **defaults | fields)


def in_a_caller(severity="critical", **fields):
    """A changed signature that breaks an unchanged caller, which a voter looked up."""
    text = "def nightly(db):\n    total = count(db)\n    for page in pages(PAGE_SIZE, total):\n        send(page)"
    defaults = {
        "line": 30,
        "category": "compatibility",
        "summary": "`pages` now takes the total first, so the nightly export sends no page.",
        "recommendation": "Swap the arguments in `nightly`.",
        "evidence": "30 - def pages(size, total):\n30 + def pages(total, size):\n"
        "31       for page in range(total // size):",
        "also_at": Excerpt(path="app/jobs.py", start=7, end=10, role="lines", text=text),
        "also_at_line": 9,
    }
    found = rated(severity, **defaults | fields)
    first, *others = found.votes
    return found.model_copy(update={"votes": (first.model_copy(update={"lookups": LOOKUPS}), *others)})


def by_severity(**fields):
    """A failure with each severity, two profiles on one line, a second place, and look-ups."""
    nit = rated("minor", line=32, category="other", summary="The log counts pages from 0.", recommendation="Add 1.")
    kept = (rated("critical", finding), in_a_caller(), same_line(), rated("major"), nit)
    runs = profiles()
    runs["bugs"] = runs["bugs"].model_copy(update={"lookups": LOOKUPS[1:]})
    return failed(**{"kept": kept, "profiles": runs, "quality_score": 0.0} | fields)


def decision(**fields):
    defaults = {
        "finding": finding().fingerprint,
        "decision": "dismiss",
        "reason": "The name is checked against an allow-list upstream",
        "code_digest": "c0de" * 4,
        "decided_by": "maintainer-1",
        "decided_at": STARTED - timedelta(days=3),
        "standing": "in_force",
    }
    return AppliedDecision(**defaults | fields)


def gap(**fields):
    defaults = {
        "reason": GapReason.FINDER_FAILED,
        "profile": "security",
        "file": "app/db.py",
        "detail": OUTAGE,
        "failures": (FailureKind.TRANSIENT,),
        "gating": True,
        "retryable": True,
    }
    return Gap(**defaults | fields)


def lens_finding(**fields):
    fields = {
        "lens": "insider-abuse",
        "claim_key": "unaudited-export",
        "control_or_asset": "export-audit-record",
        "evidence": lens.Evidence(
            kind="file_line",
            description="The route returns every customer and writes no audit record.",
            source="diff",
            path="app/admin/exports.py",
            line=18,
        ),
        "stakeholder_frame": "Any support agent can download all customers, and nothing ties it to them.",
        "middle_fields": {"existing_authority": "The support role.", "blast_radius": "Every tenant."},
        "required_proof": "An audit record with actor, time and row count for each export.",
        "recommended_action": "Record each export before the first row is sent.",
        "remediation_key": "audit-exports",
        "remediation_effect": "ADD",
        "severity": "AUDIT_GAP",
        "decision_impact": "BLOCKING",
        "evidence_strength": "STRONG",
        "inference_status": "DIRECTLY_SUPPORTED",
        "urgency": "PRE_SHIP",
        "confidence_evidence_exists": "HIGH",
        "confidence_interpretation_correct": "HIGH",
        "confidence_consequence_material": "MEDIUM",
        "evidence_key": "file_line:app/admin/exports.py:18",
        "excerpt": '16 + @require_role("support")\n17 + def export_customers():\n18 +     return csv(all_customers())',
        "code_digest": "feed" * 4,
        "gating": True,
    } | fields
    finding_id = f"{fields['lens']}:{fields['claim_key']}:{digest(fields['evidence_key'], length=8)}"
    return lens.LensFinding(**{"finding_id": finding_id} | fields)


def lens_run(**fields):
    defaults = {
        "lens": "insider-abuse",
        "mandatory": True,
        "status": "FINDINGS",
        "model": MODEL,
        "isolation": "tool-free",
        "escalation_policy": "ADVISORY_PLUS_MATERIAL",
        "reasons": ("rule admin_exports matches app/admin/exports.py",),
        "disclaimer": "This lens replaces no insider-risk assessment.",
        "bundles": 1,
        "safety": "passed",
    }
    return LensRun(**defaults | fields)


def stakeholder(**fields):
    """Two lenses with a cluster, a contradiction and a synthesis."""
    audit = lens_finding(evidence_cluster_id="cluster-1")
    buyer = lens_finding(
        lens="enterprise-readiness",
        claim_key="exports-invisible-to-tenant",
        stakeholder_frame="A customer's administrator cannot see that their data was exported.",
        severity="AUDITABILITY_GAP",
        decision_impact="MATERIAL",
        evidence_cluster_id="cluster-1",
        gating=False,
    )
    keep, drop = (
        lens_finding(
            lens=name,
            claim_key=f"{effect.lower()}-export-files",
            control_or_asset="export-files",
            evidence=lens.Evidence(kind="missing_control", description=absent, source="diff", scope="export files"),
            evidence_key="missing_control:export files:" + effect,
            stakeholder_frame=frame,
            recommended_action=f"{effect.capitalize()} export files once they are downloaded.",
            required_proof="A written retention rule, and the job that applies it.",
            remediation_effect=effect,
            decision_impact="MATERIAL",
            evidence_strength="MODERATE",
            urgency="PLANNED",
            excerpt="",
            contradiction=True,
            gating=False,
        )
        for name, effect, absent, frame in [
            ("insider-abuse", "RETAIN", "No copy is kept.", "An investigation could not tell what was taken."),
            ("enterprise-readiness", "DELETE", "Nothing removes them.", "Exports outlive a tenant's retention period."),
        ]
    )
    shared, opposed = (audit.finding_id, buyer.finding_id), (keep.finding_id, drop.finding_id)
    second = lens_run(
        lens="enterprise-readiness",
        mandatory=False,
        reasons=("named with --lens",),
        disclaimer="This lens replaces no procurement review.",
        omissions=(Omission(name="surrounding code", path="app/models.py", reason="over the size limit"),),
        rejected=1,
        below_threshold=2,
    )
    cluster = lens.Cluster(
        cluster_id="cluster-1",
        evidence_key=audit.evidence_key,
        finding_ids=shared,
        lenses=("enterprise-readiness", "insider-abuse"),
        tags=("SHARED_EVIDENCE", "MULTI_LENS", "EVIDENCE_CLUSTER"),
        converges=True,
    )
    synthesis = lens.Synthesis(
        shared_primitives=[{"primitive": "One export log", "rationale": "It serves both.", "finding_ids": shared}],
        reinforcing_constraints=[{"constraint": "Staff must not be able to edit the log.", "finding_ids": shared}],
        tensions=[{"tension": "Forensics against retention.", "decision": "Keep a digest?", "finding_ids": opposed}],
        sequencing=[{"order": 1, "action": "Add the audit record before release.", "finding_ids": shared[:1]}],
        decisions_required=[{"decision": "Who may export across tenants?", "finding_ids": shared[:1]}],
    )
    defaults = {
        "lenses": (lens_run(), second),
        "findings": (audit, buyer, drop, keep),
        "clusters": (cluster,),
        "contradictions": [
            {"control_or_asset": "export-files", "finding_ids": opposed, "effects": ("RETAIN", "DELETE")}
        ],
        "synthesis": synthesis,
        "routing": "named",
        "mandatory_policy": "satisfied",
        "context": (
            ContextItem(name="deployment_model", provenance="explicit_context"),
            ContextItem(name="privileged_role_model", provenance="checked_in_artifact", path="docs/roles.md"),
        ),
    }
    return StakeholderResult(**defaults | fields)


def contract(**fields):
    """Met by two judges of three, over a dissent, with an optional check failing."""
    unmet = Detail(criterion="limit", passed=False, message="The sixth export succeeds.", file="app/limits.py", line=8)
    judges = (
        Judgement(lens="security", passed=True, summary="No new way in.", model=MODEL),
        Judgement(lens="regression", passed=True, summary="Existing routes are untouched.", model=MODEL),
        Judgement(
            lens="correctness",
            passed=False,
            summary="The limit is off by one.",
            feedback="Compare with `>=`, and test the sixth request.",
            details=(unmet,),
            model=MODEL,
        ),
    )
    panel = Panel(
        passed=True,
        score=67,
        summary="Panel verdict: 2/3 lenses passed",
        feedback=judges[2].feedback,
        details=(unmet,),
        timestamp=STARTED.isoformat(),
        lens_verdicts=[LensVerdict(lens=j.lens, passed=j.passed, summary=j.summary) for j in judges],
    )
    checks = (
        CheckResult(name="tests", required=True, status="passed", exit_code=0, output="41 passed", duration_s=3.2),
        CheckResult(name="lint", required=False, status="failed", exit_code=1, output="app/db.py:1: unused import"),
    )
    defaults = {"passed": True, "title": "Rate-limit exports", "checks": checks, "panel": panel, "judges": judges}
    return ContractResult(**defaults | fields)


def profiles():
    policy = Thresholds(high=3, medium=2, low=None)
    return {
        name: ProfileRun(
            policy=policy,
            fail_on=level,
            lenses=tuple(lenses),
            models=dict.fromkeys(["finder", *lenses], MODEL),
            parts=1,
        )
        for name, level, lenses in [("security", "high", SECURITY), ("bugs", "none", BUGS)]
    }


def coverage(status="reviewed"):
    return (
        Coverage(path="app/admin/exports.py", status=status, added=34, removed=0),
        Coverage(path="app/db.py", status=status, added=1, removed=1),
        Coverage(path="uv.lock", status="excluded", added=12, removed=3),
    )


def result(**fields):
    """A clean pass. Takes the fields of `Meta` as well as those of `ReviewResult`."""
    spent = {"input_tokens": 48_210, "output_tokens": 2_904, "cost_estimate_usd": 0.188, "cost_source": "price table"}
    meta = {
        "version": "0.1.0",
        "project": "shop",
        "started_at": STARTED,
        "finished_at": STARTED + timedelta(seconds=21),
        "origin": ORIGIN,
        "profiles": profiles(),
        "coverage": coverage(),
        "usage": Usage(calls=14, cached=2, duration_s=21.4, **spent),
    } | {name: fields.pop(name) for name in list(fields) if name in Meta.model_fields}
    defaults = {"run_id": RUN_ID, "outcome": "pass", "exit_code": 0, "quality_score": 10.0, "meta": Meta(**meta)}
    return ReviewResult(**defaults | fields)


def failed(**fields):
    discarded = finding(
        line=13,
        category="CWE-400",
        summary="The query returns rows without a limit.",
        recommendation="Add a LIMIT clause.",
        confidence=None,
        votes=votes(True, False, False),
        gating=False,
    )
    defaults = {"outcome": "fail", "exit_code": 1, "kept": (finding(), advisory()), "discarded": (discarded,)}
    return result(**defaults | {"quality_score": 7.5} | fields)


def incomplete(**fields):
    unreviewed = finding(confidence=None, votes=votes(True, None, None), gating=False)
    gaps = (gap(reason=GapReason.VOTE_FAILED, finding=unreviewed.id),)
    return result(**{"outcome": "incomplete", "exit_code": 4, "unreviewed": (unreviewed,), "incomplete": gaps} | fields)


def errored(files=2, **fields):
    paths = [f"app/module_{number}.py" for number in range(files)]
    defaults = {
        "outcome": "error",
        "exit_code": 3,
        "quality_score": None,
        "coverage": [Coverage(path=path, status="unreviewed", added=5, removed=0) for path in paths],
        "incomplete": [gap(file=path) for path in paths],
        "usage": Usage(calls=3, failed=3, duration_s=9),
    }
    return result(**defaults | fields)


def empty(**fields):
    defaults = {"nothing_to_review": True, "coverage": (), "profiles": {}, "usage": Usage(), "quality_score": None}
    return result(**defaults | fields)


def everything(**fields):
    """A failure with all three panels, a gap, a decision and a notice."""
    unreviewed = advisory(line=32, confidence=None, votes=votes(True, None, None, reasons=BUGS))
    cleared = finding(file="app/reports.py", gating=False, decision=decision())
    defaults = {
        "kept": (finding(), advisory(), cleared),
        "unreviewed": (unreviewed,),
        "incomplete": (
            gap(
                reason=GapReason.VOTE_FAILED, profile="bugs", file=unreviewed.file, finding=unreviewed.id, gating=False
            ),
        ),
        "stakeholder": stakeholder(),
        "contract": contract(),
        "notices": ("1 untracked file was not reviewed: notes.txt. Pass --untracked to include it.",),
    }
    return failed(**defaults | fields)


def preview(**fields):
    sizes = {"model": MODEL, "input_tokens": 4_000, "max_output_tokens": 8_000}
    costs = {"input_cost_usd": 0.012, "max_cost_usd": 0.132}
    planned = PlannedLens(
        lens="insider-abuse",
        mandatory=True,
        model=MODEL,
        isolation="tool-free",
        reasons=lens_run().reasons,
        missing=(QUESTION.item,),
    )
    defaults = {
        "origin": ORIGIN,
        "profiles": profiles(),
        "lenses": (planned,),
        "questions": (QUESTION,),
        "coverage": coverage(),
        "calls": (
            PlannedCall(name="find:security:1", **sizes, **costs),
            PlannedCall(name="find:bugs:1", cached=True, **sizes, **costs),
        ),
        "input_tokens": 4_000,
    }
    return Preview(**defaults | costs | fields)
