import pytest

from lensgate.domain.stakeholder.plan import Selection
from lensgate.stages.stakeholder.filter_findings import filter_findings, shortlist
from tests.support.stakeholder import EXPORT, SHOWN, claim, finding, lens

IMPACTS = ("BLOCKING", "MATERIAL", "ADVISORY")


@pytest.mark.parametrize(
    ("raw", "fault"),
    [
        ("MARKER", "the finding"),
        (claim(severity="MARKER"), "severity"),
        (claim(decision_impact="MARKER"), "decision_impact"),
        (claim(claim_key="MARKER key"), "claim_key"),
        (claim(remediation_key="fix\n"), "remediation_key"),
        (claim(middle_fields={"MARKER": "x"}), "middle_fields"),
        (claim(middle_fields={"MARKER": 1}), "middle_fields"),
        (claim(recommended_action=" "), "blank"),
        (claim(evidence={"kind": "unmeasured_claim"}), "does not take"),
        (claim(evidence={"line": "3"}), "evidence.line"),
        (claim(evidence={"line": None}), "lacks the place"),
        (claim(evidence={"line": 4}), "a line that"),
        (claim(evidence={"path": "MARKER.py"}), "a path that"),
        (claim(evidence={"kind": "file_range", "end_line": 9}), "a line that"),
        (claim(evidence={"kind": "file_range", "end_line": 10**18}), "a line that"),
        (claim(evidence={"kind": "file_range", "end_line": 1}), "comes before"),
        (claim(evidence={"kind": "cross_file", "paths": [EXPORT, "MARKER.py"]}), "a path that"),
        (claim(evidence={"kind": "missing_control", "path": None, "line": None, "scope": " "}), "lacks the place"),
    ],
)
def test_a_bad_finding_is_rejected_alone_and_never_quoted(raw, fault):
    sifted = filter_findings([raw, claim()], lens(), SHOWN)
    [rejection] = sifted.rejections
    assert fault in rejection
    assert "MARKER" not in rejection
    assert sifted.findings == (finding(),)


@pytest.mark.parametrize(
    ("evidence", "key"),
    [
        ({}, f"file_line:{EXPORT}:3"),
        ({"kind": "file_range", "line": 1, "end_line": 3}, f"file_range:{EXPORT}:1-3"),
        (
            {"kind": "cross_file", "paths": ["app/audit.py", EXPORT], "scope": "x"},
            f"cross_file:{EXPORT}|app/audit.py|x",
        ),
        ({"kind": "policy_mismatch", "policy_ref": "roles 2", "scope": "x"}, "policy_mismatch:roles 2"),
        ({"kind": "missing_record", "scope": "export_all"}, "missing_record:export_all"),
        ({"kind": "missing_control"}, f"missing_control:{EXPORT}"),
    ],
)
def test_evidence_keys(evidence, key):
    assert finding(evidence=evidence).evidence_key == key


def test_code_sets_its_own_fields_whatever_the_model_wrote():
    forged = finding(classification="AUTO_FIX", finding_id="x", lens="x", excerpt="x", contradiction=True, gating=True)
    assert forged == finding()
    assert (forged.classification, forged.excerpt) == ("INVESTIGATE", "3 + line")


def test_wording_does_not_change_an_id_and_equal_ids_merge_to_the_weightier():
    lesser = finding(stakeholder_frame="Other words.", evidence={"description": "Too."}, decision_impact="MATERIAL")
    assert lesser.finding_id == finding().finding_id != finding(evidence={"line": 2}).finding_id
    assert shortlist([lesser, finding()], Selection(lens=lens())) == ([finding()], [])


def test_findings_below_either_threshold_are_counted():
    sifted = filter_findings([claim(evidence_strength="WEAK"), claim(decision_impact="ADVISORY")], lens(), SHOWN)
    assert (sifted.findings, sifted.below_threshold, sifted.rejections) == ((), 2, ())


def test_the_cap_keeps_a_blocking_finding_that_came_last():
    lesser = [finding(claim_key=f"a{n}", decision_impact="MATERIAL") for n in range(6)]
    kept, beyond = shortlist([*lesser, finding(claim_key="z", evidence_strength="MODERATE")], Selection(lens=lens()))
    assert ([each.claim_key for each in kept], len(beyond)) == (["z", "a0", "a1", "a2", "a3"], 2)


@pytest.mark.parametrize(
    ("policy", "gates"),
    [
        ("ADVISORY", 0),
        ("ADVISORY_PLUS_MATERIAL", 1),
        ("REQUIRES_DOMAIN_VALIDATION", 1),
        ("MATERIAL", 2),
        ("BLOCKING", 3),
    ],
)
@pytest.mark.parametrize("mandatory", [True, False])
def test_only_a_mandatory_lens_gates_and_by_its_policy(policy, gates, mandatory):
    findings = [finding(claim_key=impact.lower(), decision_impact=impact) for impact in IMPACTS]
    kept, _ = shortlist(findings, Selection(lens=lens(escalation_policy=policy), mandatory=mandatory))
    assert tuple(each.decision_impact for each in kept if each.gating) == IMPACTS[: gates * mandatory]
    assert {each.needs_specialist for each in kept} == {policy == "REQUIRES_DOMAIN_VALIDATION"}
