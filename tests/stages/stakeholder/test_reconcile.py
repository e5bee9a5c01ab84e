import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lensgate.domain.calls import UnusableReply
from lensgate.domain.stakeholder.novelty import Baseline, BaselineFinding, novelty, with_novelty
from lensgate.domain.stakeholder.plan import Selection
from lensgate.domain.stakeholder.result import StakeholderResult
from lensgate.domain.voting.findings import Finding
from lensgate.stages.stakeholder.filter_findings import shortlist
from lensgate.stages.stakeholder.reconcile import reconcile
from lensgate.stages.stakeholder.synthesise import parse_synthesis, worth_synthesising
from tests.support.script import HARMLESS
from tests.support.stakeholder import ENTERPRISE, EXPORT, INSIDER, finding, lens


def test_shared_evidence_keeps_every_frame_and_raises_no_rating():
    both = [finding(), finding(ENTERPRISE, decision_impact="MATERIAL")]
    findings, [cluster], contradictions = reconcile(both)
    assert cluster.tags == ("SHARED_EVIDENCE", "MULTI_LENS", "EVIDENCE_CLUSTER")
    assert cluster.converges
    assert not contradictions
    assert list(findings) == [each.model_copy(update={"evidence_cluster_id": cluster.cluster_id}) for each in both]


def test_one_lens_makes_no_cluster():
    assert not reconcile([finding(), finding(claim_key="other")]).clusters


@pytest.mark.parametrize("effects", ["ADD REMOVE", "ENABLE DISABLE", "ALLOW DENY", "DELETE RETAIN", "REQUIRE RELAX"])
@pytest.mark.parametrize("line", [3, 2])
def test_opposite_effects_contradict_inside_a_cluster_or_not(effects, line):
    one, other = effects.split()
    result = reconcile(
        [finding(remediation_effect=one), finding(ENTERPRISE, remediation_effect=other, evidence={"line": line})]
    )
    assert [set(each.effects) for each in result.contradictions] == [{one, other}]
    assert all(each.contradiction for each in result.findings)
    assert [(each.tags[-1], each.converges) for each in result.clusters] == [("CONTRADICTION", False)] * (line == 3)


@pytest.mark.parametrize(
    "fields",
    [
        {"recommended_action": "Never record it."},
        {"remediation_effect": "DENY"},
        {"remediation_effect": "REMOVE", "control_or_asset": "export"},
    ],
)
def test_other_differences_are_no_contradiction(fields):
    assert not reconcile([finding(), finding(ENTERPRISE, **fields)]).contradictions


FINDINGS = st.builds(
    finding,
    st.sampled_from([INSIDER, ENTERPRISE]),
    claim_key=st.sampled_from("abcd"),
    control_or_asset=st.sampled_from("xy"),
    evidence=st.fixed_dictionaries({"line": st.integers(1, 3)}),
    remediation_effect=st.sampled_from(["ADD", "REMOVE", "CHANGE"]),
    decision_impact=st.sampled_from(["BLOCKING", "MATERIAL"]),
)


@settings(max_examples=60, deadline=None, database=None)
@given(st.lists(FINDINGS, max_size=16), st.randoms(use_true_random=False))
def test_the_order_of_findings_and_of_lenses_changes_nothing(findings, random):
    def outcome(findings, names):
        own = ([each for each in findings if each.lens == name] for name in names)
        lists = (shortlist(each, Selection(lens=lens(), mandatory=True))[0] for each in own)
        return reconcile(finding for kept in lists for finding in kept)

    shuffled = random.sample(findings, len(findings))
    assert outcome(findings, [INSIDER, ENTERPRISE]) == outcome(shuffled, [ENTERPRISE, INSIDER])


KEY = f"file_line:{EXPORT}:3"


@pytest.mark.parametrize(
    ("other", "complete", "expected"),
    [
        ({"claim_key": "export-not-audited"}, False, "OVERLAPS_BASELINE"),
        ({"evidence_key": KEY, "control_or_asset": "audit-log"}, False, "OVERLAPS_BASELINE"),
        ({"evidence_key": KEY}, True, "AMBIGUOUS"),
        ({"evidence_key": KEY, "claim_key": "sql", "control_or_asset": "query"}, True, "NOVEL"),
        ({"control_or_asset": "audit-log"}, True, "NOVEL"),
        ({"claim_key": "sql"}, False, "NOT_MEASURED"),
    ],
)
def test_novelty(other, complete, expected):
    assert novelty(finding(), Baseline(findings=(BaselineFinding(**other),), complete=complete)) == expected


@pytest.mark.parametrize(("line", "expected"), [(3, "AMBIGUOUS"), (2, "NOT_MEASURED")])
def test_a_miss_against_the_technical_review_is_never_novel(line, expected):
    texts = dict.fromkeys(["id", "fingerprint", "profile", "category", "summary", "recommendation", "evidence"], "x")
    kept = [Finding(file=EXPORT, line=line, **texts)]
    [marked] = with_novelty(StakeholderResult(findings=(finding(),)), kept, Baseline(complete=True)).findings
    assert (marked.novelty_vs_tech_review, marked.novelty_vs_generic_adversarial) == (expected, "NOVEL")


def test_synthesis_needs_two_lenses_above_advisory():
    assert worth_synthesising([finding(), finding(ENTERPRISE, decision_impact="MATERIAL")])
    assert not worth_synthesising([finding(), finding(claim_key="b"), finding(ENTERPRISE, decision_impact="ADVISORY")])


@pytest.mark.parametrize(
    ("name", "item"),
    [
        ("decisions_required", {"decision": "d", "finding_ids": ["a", "invented"]}),
        ("decisions_required", {"decision": "d", "finding_ids": []}),
        ("shared_primitives", {"primitive": "p", "rationale": "r", "finding_ids": ["a", "a"]}),
        ("reinforcing_constraints", {"constraint": "c", "finding_ids": ["a"]}),
        ("tensions", {"tension": "t", "decision": " ", "finding_ids": ["a", "b"]}),
        ("sequencing", {"order": 0, "action": "x", "finding_ids": ["a"]}),
    ],
)
def test_an_invalid_synthesis_is_refused(name, item):
    with pytest.raises(UnusableReply):
        parse_synthesis(json.dumps(HARMLESS["synthesis"] | {name: [item]}), {"a", "b"})
