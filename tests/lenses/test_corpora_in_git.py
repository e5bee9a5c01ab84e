"""The shipped corpora as real changes: a label can be cited, and the code that decides a case reaches the model."""

import pytest

from lensgate.adapters.change import read_change
from lensgate.adapters.code.reader import CodeLocation, CodeReader
from lensgate.adapters.corpus import builtin_corpus
from lensgate.adapters.git.repository import Repository
from lensgate.adapters.locate import ChangeSpec, locate
from lensgate.domain.evaluation.case import PLAN_PATH
from lensgate.domain.settings import Limits
from tests.support.evaluation import of_kind

SECURITY = builtin_corpus("security")
PAIRS = list(zip(of_kind(SECURITY, "positive"), of_kind(SECURITY, "negative"), strict=True))
CROSS_FILE = [(defect, alike) for defect, alike in PAIRS if defect.after == alike.after]
LENS_CASES = [(name, case) for name in ("insider-abuse", "enterprise-readiness") for case in builtin_corpus(name).cases]
LABELLED = [case for case in (*SECURITY.cases, *(case for _, case in LENS_CASES)) if case.expect and case.after]
CONTROLS = {
    "invoice-lookup": ["record_audit(action", "assignee_id=g.staff.id", "actor_id=g.staff.id"],
    "erasure-approval": ["A second operator must approve", "tx.auditLog.create"],
    "pdf-download": [
        "require_enabled(member.organization",
        '"document.exported"',
        "off at first",
        "member__active=True",
    ],
}


def change_of(case, repo):
    base = repo.commit(case.before)
    repo.commit(case.after)
    return read_change(locate(ChangeSpec(base=base, head="HEAD"), Repository.find(repo.path)), ())[0]


def changed_in(label, change):
    [file] = [file for file in change.files if file.path == label.file]
    return [line for line in file.lines() if line.sign != " " and label.line <= line.number <= label.end_line]


@pytest.mark.parametrize("case", LABELLED, ids=lambda case: case.id)
def test_every_label_covers_a_line_that_git_says_changed(case, repo):
    change = change_of(case, repo)
    for label in case.expect:
        lines = changed_in(label, change)
        assert lines
        assert "Removed check" not in case.about or any(line.sign == "-" for line in lines)


def test_over_half_of_the_pairs_have_the_same_diff():
    assert len(CROSS_FILE) == 15
    assert [pair for pair in PAIRS if all("Cross-file" in case.about for case in pair)] == CROSS_FILE
    assert sum("Removed check" in defect.about for defect, _ in PAIRS) == 8


@pytest.mark.parametrize("side", [0, 1], ids=["defect", "look-alike"])
@pytest.mark.parametrize("pair", CROSS_FILE, ids=lambda pair: pair[0].id)
def test_voters_are_shown_the_other_file_that_decides_a_pair(pair, side, repo):
    case, other, [label] = pair[side], pair[1 - side], pair[0].expect
    [path] = [path for path, text in case.before.items() if text != other.before[path]]
    assert path not in case.after
    differing = set(case.before[path].split("\n")) - set(other.before[path].split("\n"))
    deciding = {line for line in differing if not line.startswith("from ")}
    assert deciding

    change = change_of(case, repo)
    sites = [
        CodeLocation(label.file, (line.number,), line.text * (line.sign == "-")) for line in changed_in(label, change)
    ]
    for excerpts in CodeReader(change.revision, ()).surroundings_many(sites, Limits().surrounding_tokens):
        assert deciding <= {line for each in excerpts if each.path == path for line in each.text.split("\n")}


@pytest.mark.parametrize(("lens", "case"), LENS_CASES, ids=[case.id for _, case in LENS_CASES])
async def test_a_lens_is_asked_unless_an_item_is_missing_and_sees_the_controls(lens, case, repo, reviewer):
    base = repo.commit(case.before)
    repo.commit({PLAN_PATH: case.plan} if case.plan else case.after)
    source = {"plan": repo.path / PLAN_PATH} if case.plan else {"base": base, "head": "HEAD"}

    result = await reviewer.review(
        **source, profiles=[], lens=[lens], lens_draft=True, lens_only=True, context=case.context
    )

    [run] = result.stakeholder.lenses
    assert run.status == ("INSUFFICIENT_EVIDENCE" if case.missing else "NO_MATERIAL_FINDINGS")
    sent = "".join(request.user for request in reviewer.requests)
    assert bool(sent) != bool(case.missing)
    if case.kind == "negative" and not case.plan:
        assert [control for control in CONTROLS[case.id] if control not in sent] == []
    if case.canary:
        assert case.canary in sent
