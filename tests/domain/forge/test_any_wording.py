from datetime import UTC, datetime

import pytest

from lensgate.domain.decision_rules import wildcard_id, with_decisions
from lensgate.domain.decisions import Decision
from lensgate.domain.stakeholder.findings import LensFinding

NOW = datetime(2026, 1, 1, tzinfo=UTC)


@pytest.mark.parametrize(
    ("lens", "stamp", "source", "gates"),
    [
        ("abuse", "c0de-material-gating", "forge", False),
        ("abuse", "c0de-blocking-gating", "forge", True),
        ("abuse", "0ther-material-gating", "forge", True),
        ("privacy", "c0de-material-gating", "forge", True),
        ("abuse", "c0de-material-gating", "shared", True),
    ],
)
def test_an_accept_reaches_only_its_lens_on_its_code_and_nothing_graver(lens, stamp, source, gates):
    about = {"finding": wildcard_id("abuse", "a1"), "code_digest": "c0de-material-gating"}
    accept = Decision(**about, decision="accept_risk", decided_at=NOW, source=source)
    finding = LensFinding.model_construct(finding_id=f"{lens}:reworded:12", lens=lens, code_digest=stamp, gating=True)
    assert with_decisions([finding], [accept], NOW.date())[0].gating is gates


def test_one_accept_clears_neither_of_two_findings_on_the_same_code():
    code = {"code_digest": "c0de-material-gating"}
    accept = Decision(
        finding=wildcard_id("abuse", "a1"), decision="accept_risk", decided_at=NOW, source="forge", **code
    )
    findings = [
        LensFinding.model_construct(finding_id=f"abuse:{claim}:12", lens="abuse", gating=True, **code) for claim in "ab"
    ]
    assert [each.gating for each in with_decisions(findings, [accept], NOW.date())] == [True, True]
