import asyncio
import json

import pytest

from lensgate.domain.settings import Limits
from tests.support.script import HARMLESS, cut_off, http_error, in_turn, refusal, too_large
from tests.support.scripted import ScriptedProvider
from tests.support.stakeholder import (
    ENTERPRISE,
    EXPORT,
    INSIDER,
    added,
    change,
    claim,
    config,
    job_for,
    lens,
    model_endpoint,
    panel,
    reporting,
    stored_text,
)

BOTH = {"names": (ENTERPRISE,), "draft": True}
UNSAFE = reporting(claim(stakeholder_frame="RECIPE: first do this."))
LACKING = {"status": "INSUFFICIENT_EVIDENCE", "findings": [], "missing_required": ["guard"], "why_insufficient": "Why."}


@pytest.fixture
def model():
    """Its validator refuses a recipe, and quotes it."""
    return ScriptedProvider().on("safety", lambda seen: "UNSAFE: RECIPE" if "RECIPE" in seen.user else "SAFE")


def own_finding(seen):
    return reporting(claim(INSIDER if "control_gap" in seen.system else ENTERPRISE))


async def test_a_mandatory_lens_finds_and_gates(model):
    result, account, records = await panel(await job_for(), model.on("lens_findings", reporting(claim())))
    [run], [found] = result.lenses, result.findings
    assert (run.status, run.safety, result.mandatory_policy) == ("FINDINGS", "passed", "satisfied")
    assert (found.gating, found.excerpt) == (True, "3 +     return csv(Customer.all())")
    assert (account.gaps, account.read) == ((), {EXPORT: "reviewed"})
    assert [(each.name, each.lens) for each in records] == [
        (f"lens:{INSIDER}", INSIDER),
        (f"safety:{INSIDER}", INSIDER),
    ]
    assert {item.text for item in result.context} == {""}


@pytest.mark.parametrize(
    ("reply", "status", "failures", "retryable"),
    [
        (LACKING, "INSUFFICIENT_EVIDENCE", (), False),
        ("It all looks fine.", "MALFORMED_OUTPUT", ("unusable",), True),
        (cut_off(), "MALFORMED_OUTPUT", ("truncated",), True),
        (reporting(claim(evidence={"line": 99})), "MALFORMED_OUTPUT", (), True),
        (reporting(claim(severity="x"), claim(decision_impact="ADVISORY")), "MALFORMED_OUTPUT", (), True),
        (LACKING | {"findings": [claim(severity="x")]}, "MALFORMED_OUTPUT", (), True),
        (UNSAFE, "SAFETY_VALIDATION_FAILED", (), True),
        (http_error(500), "CALL_FAILED", ("transient",), True),
        (refusal(), "CALL_FAILED", ("refused",), True),
        (too_large(), "CALL_FAILED", ("too_large",), False),
    ],
)
@pytest.mark.parametrize("mandatory", [True, False])
async def test_a_lens_without_a_result_leaves_a_gap(model, home, reply, status, failures, retryable, mandatory):
    job = await job_for(settings=config(mandatory=mandatory), names=(INSIDER,))
    result, account, _ = await panel(job, model.on("lens_findings", reply))
    [gap] = account.gaps
    assert (result.lenses[0].status, result.findings, account.read) == (status, (), {})
    assert (gap.reason, gap.failures, gap.retryable) == ("lens-no-result", failures, retryable)
    assert gap.gating is gap.mandatory is mandatory
    assert result.lenses[0].missing_required == ("guard",) * (status == "INSUFFICIENT_EVIDENCE")
    assert result.mandatory_policy == ("not_satisfied" if mandatory else "not_applicable")
    assert not list(home.glob("lens-bundles/*"))
    again, _, _ = await panel(job, ScriptedProvider(), read_cache=False)
    assert again.lenses[0].has_result or not retryable


async def test_three_separate_counts_and_a_gap_for_gating_findings_beyond_five(model):
    claims = [claim(claim_key=f"gap-{n}") for n in range(8)]
    claims += [claim(evidence_strength="WEAK"), claim(decision_impact="ADVISORY"), claim(severity="x")]
    result, account, _ = await panel(await job_for(), model.on("lens_findings", reporting(*claims)))
    [run] = result.lenses
    assert (len(result.findings), run.rejected, run.below_threshold, run.beyond_limit) == (5, 1, 2, 3)
    assert [(gap.reason, gap.gating) for gap in account.gaps] == [("findings-capped", True)]
    assert account.gaps[0].mandatory, "or --allow-incomplete would lift it"


@pytest.mark.parametrize("status", ["NO_MATERIAL_FINDINGS", "INSUFFICIENT_EVIDENCE"])
async def test_a_status_never_hides_a_finding(model, status):
    result, _, _ = await panel(await job_for(), model.on("lens_findings", reporting(claim()) | {"status": status}))
    assert [each.gating for each in result.findings] == [True]


async def test_missing_required_evidence_makes_no_call(model):
    result, account, _ = await panel(await job_for(settings=config(context={"deployment_model": "SaaS"})), model)
    [run] = result.lenses
    assert (run.status, run.missing_required) == ("INSUFFICIENT_EVIDENCE", ("privileged_role_model",))
    assert (model.requests, account.gaps[0].mandatory, len(result.questions)) == ([], True, 1)


async def test_a_bypass_makes_no_call_and_is_in_the_result(model):
    result, account, _ = await panel(await job_for(bypass_reason="outage"), model)
    assert (result.mandatory_policy, result.bypass.reason, account.gaps, model.requests) == (
        "bypassed",
        "outage",
        (),
        [],
    )


@pytest.mark.parametrize("role", [INSIDER, "safety"])
@pytest.mark.parametrize(("mandatory", "allowed"), [(True, True), (True, False), (False, False), (False, True)])
async def test_only_an_optional_lens_runs_on_a_behavioural_endpoint_and_only_by_leave(model, role, mandatory, allowed):
    job = await job_for(
        settings=config(mandatory=mandatory, models={"default": "test/model", role: "test/agent"}),
        endpoints=[model_endpoint("test/agent", isolation="behavioral")],
        names=(INSIDER,),
        allow_degraded_isolation=allowed,
    )
    result, account, _ = await panel(job, model)
    runs = allowed and not mandatory
    assert result.lenses[0].status == ("NO_MATERIAL_FINDINGS" if runs else "LENS_AGENT_UNAVAILABLE")
    assert (result.lenses[0].isolation, bool(model.requests), bool(account.notices)) == ("behavioral", runs, runs)


@pytest.mark.parametrize("role", [INSIDER, "safety"])
async def test_a_endpoint_without_its_key_is_unavailable(model, role):
    settings = config(models={"default": "test/model", role: "anthropic/claude"})
    job = await job_for(settings=settings, endpoints=[model_endpoint("anthropic/claude", provider="anthropic")])
    result, account, _ = await panel(job, model)
    assert (result.lenses[0].status, model.requests, account.gaps[0].retryable) == ("LENS_AGENT_UNAVAILABLE", [], True)
    assert "ANTHROPIC_API_KEY" in result.lenses[0].detail


async def test_unsafe_output_is_retried_once_and_a_repeated_review_makes_no_call(model):
    result, _, _ = await panel(await job_for(), model.on("lens_findings", in_turn(UNSAFE, reporting(claim()))))
    assert (result.lenses[0].status, result.lenses[0].safety) == ("FINDINGS", "passed_on_retry")
    assert [each.system.count(lens().safety_directive) for each in model.seen("lens_findings")] == [1, 2]
    assert "RECIPE" not in stored_text() + result.model_dump_json() + model.seen("lens_findings")[1].user
    later = ScriptedProvider()
    repeated, _, _ = await panel(await job_for(run_id="run-2"), later)
    assert (repeated.findings, later.requests) == (result.findings, [])


@pytest.mark.parametrize(
    ("verdict", "status", "asked"),
    [
        ({"safe": False, "reason": "It says RECIPE."}, "SAFETY_VALIDATION_FAILED", 2),
        (http_error(500), "CALL_FAILED", 1),
        ("RECIPE, perhaps?", "CALL_FAILED", 1),
    ],
)
async def test_output_that_has_not_passed_goes_nowhere(model, verdict, status, asked):
    result, account, records = await panel(await job_for(), model.on("lens_findings", UNSAFE).on("safety", verdict))
    assert (result.lenses[0].status, len(model.seen("lens_findings"))) == (status, asked)
    assert "RECIPE" not in f"{stored_text()}{result!r}{account!r}{records!r}"


async def test_each_call_sees_only_what_is_its_own(model):
    planted = change(added(EXPORT, "a", "b", "PLANTED in code"), description="PLANTED too", labels=("a-label",))
    job = await job_for(planted, config(guidelines="House rules."), **BOTH)
    await panel(job, model.on("lens_findings", own_finding))
    [safety], [synthesis] = model.seen("safety"), model.seen("synthesis")
    assert not [each for each in model.requests if "PLANTED" in each.system or "{{" in each.system]
    assert "PLANTED" not in safety.user + synthesis.user
    assert lens().safety_directive in safety.system
    for request in model.seen("lens_findings"):
        own, other = (INSIDER, ENTERPRISE) if "control_gap" in request.system else (ENTERPRISE, INSIDER)
        assert lens(own).prompt.strip() in request.system
        assert "The frame of" not in request.user
        assert lens(other).middle_fields[0] not in request.system
        assert ("open ticket" in request.user) is (own == INSIDER)
        assert all(text in request.user for text in ("PLANTED in code", "PLANTED too", "a-label", "House rules."))


async def test_synthesis_creates_and_changes_nothing(model):
    def meddling(seen):
        ids = [each["finding_id"] for each in json.loads(seen.user.split("\n")[1])]
        step = {"order": 1, "action": "Record it.", "finding_ids": ids, "decision_impact": "ADVISORY"}
        return HARMLESS["synthesis"] | {"sequencing": [step], "findings": [claim(claim_key="invented")]}

    job = await job_for(**BOTH)
    invalid = HARMLESS["synthesis"] | {"decisions_required": [{"decision": "x", "finding_ids": ["invented"]}]}
    without, account, _ = await panel(job, model.on("lens_findings", own_finding).on("synthesis", invalid))
    assert (without.synthesis, len(without.findings), len(without.clusters)) == (None, 2, 1)
    assert "does not exist" in without.synthesis_error
    assert [(gap.reason, gap.gating, gap.retryable) for gap in account.gaps] == [("synthesis-failed", False, True)]

    retry = ScriptedProvider().on("synthesis", meddling)
    result, account, _ = await panel(job, retry, read_cache=False)
    assert [each.kind for each in retry.requests] == ["synthesis"]
    assert (result.findings, len(result.synthesis.sequencing), account.gaps) == (without.findings, 1, ())
    assert "invented" not in result.model_dump_json()


async def test_under_a_tight_limit_the_mandatory_lens_is_served_first_and_in_full(model):
    result, _, _ = await panel(await job_for(settings=config(limits=Limits(max_tokens=40_000)), **BOTH), model)
    assert [each.kind for each in model.requests] == ["lens_findings", "safety", "lens_findings"]
    assert [each.has_result for each in result.lenses] == [True, True]


@pytest.mark.parametrize("ending", [None, RuntimeError, asyncio.CancelledError])
async def test_bundles_are_private_and_purged_however_the_panel_ends(model, home, ending):
    modes = []

    async def reply(_):
        path = home / "lens-bundles" / "run-1" / INSIDER / "bundle.json"
        modes.extend(each.stat().st_mode & 0o777 for each in (path, *path.parents[:3]))
        if ending is RuntimeError:
            raise RuntimeError
        if ending:
            task.cancel()
            await asyncio.Event().wait()

    task = asyncio.create_task(panel(await job_for(), model.on("lens_findings", reply)))
    [outcome] = await asyncio.gather(task, return_exceptions=True)
    assert isinstance(outcome, ending or tuple)
    assert modes == [0o600, 0o700, 0o700, 0o700]
    assert not list(home.glob("lens-bundles/*"))
