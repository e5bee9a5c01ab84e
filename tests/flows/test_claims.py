"""Every claim of a finder is voted on, or else shown as a gap."""

import json

import pytest

from lensgate.domain.replies import REMINDER
from lensgate.reports.formats import render
from tests.support.reviews import GUARDED, INJECTABLE, by_lens, findings, injection, lens_of, proposal, vote
from tests.support.script import http_error

NIT = proposal("app/db.py", 1, "def find", "other", "A nit.")


def refuting_the_nit(reviewer, first, again=None):
    reviewer.on("findings", lambda seen: again if "<unplaced-" in seen.user else first)
    return reviewer.on("vote", lambda seen: vote("A nit." not in seen.user))


@pytest.mark.parametrize("named", ["./app/db.py", "db.py", "b/app/db.py", "app\\db.py", "/srv/shop/app//db.py"])
async def test_a_path_that_is_unambiguous_is_resolved(reviewer, repo, named):
    injection(repo, change={"web/db.py": "connect()\n"})

    result = await refuting_the_nit(reviewer, findings(proposal(named), NIT)).review()

    assert (result.exit_code, [each.file for each in result.kept]) == (1, ["app/db.py"])
    assert len(reviewer.seen("findings")) == 1


async def test_a_claim_that_cannot_be_placed_is_asked_about_once_and_keeps_its_words(reviewer, repo):
    injection(repo, change={"web/db.py": INJECTABLE})
    again = findings(proposal("web/db.py", summary="Reworded."))

    result = await refuting_the_nit(reviewer, findings(proposal("db.py"), NIT), again).review()

    assert [(each.file, each.summary) for each in result.kept] == [("web/db.py", "The name reaches the query.")]
    assert (result.exit_code, result.meta.incomplete) == (1, ())
    reviewer.requests.clear()
    assert ((await reviewer.review()).exit_code, reviewer.requests) == (1, [])


@pytest.mark.parametrize("again", [findings(), findings(proposal("gone.py")), http_error(400)])
async def test_a_claim_that_stays_unplaced_is_shown_and_blocks(reviewer, repo, again):
    injection(repo)

    result = await refuting_the_nit(reviewer, findings(proposal("store.py"), NIT), again).review()

    assert (result.exit_code, result.quality_score, len(reviewer.seen("findings"))) == (4, None, 2)
    assert "The name reaches the query." in " ".join(render(result, "text").split())

    retried = await refuting_the_nit(reviewer, findings(), findings(proposal())).retry(result.run_id)
    assert retried.exit_code == 1


async def test_two_claims_about_one_line_are_both_voted_on(reviewer, repo):
    injection(repo)

    result = await refuting_the_nit(reviewer, findings(proposal(summary="A nit."), proposal(), proposal())).review()

    assert (result.exit_code, len(result.kept), len(result.discarded), len(reviewer.seen("vote"))) == (1, 1, 1, 6)
    assert result.kept[0].id != result.discarded[0].id


@pytest.fixture
def scan(tmp_path):
    place = {"physicalLocation": {"artifactLocation": {"uri": "app/db.py"}, "region": {"startLine": 2}}}
    driver = {"name": "scan", "rules": [{"id": "S1", "properties": {"tags": ["CWE-89"]}}]}
    run = {"tool": {"driver": driver}, "results": [{"ruleId": "S1", "message": {"text": "SQL."}, "locations": [place]}]}
    (report := tmp_path / "scan.sarif").write_text(json.dumps({"version": "2.1.0", "runs": [run]}))
    return report


@pytest.mark.parametrize(("summary", "source"), [("A nit.", "scan:S1"), ("It is injectable.", "finder")])
async def test_a_scanners_claim_is_left_out_only_if_the_finders_is_kept_too(reviewer, repo, scan, summary, source):
    injection(repo)

    result = await refuting_the_nit(reviewer, findings(proposal(summary=summary))).review(candidates=[scan])

    assert (result.exit_code, [each.source for each in result.kept]) == (1, [source])


async def test_a_scanners_better_voted_nit_does_not_hide_the_finders_blocker(reviewer, repo, scan):
    injection(repo, base={".lensgate/config.yaml": "profiles: {security: {fail_on: medium, block_at: critical}}"})

    def cast(seen):
        if "claim: SQL." in seen.user:
            return vote(True) | {"severity": "minor"}
        return vote(lens_of(seen) != "impact") | {"severity": "critical"}

    result = await reviewer.on("findings", findings(proposal())).on("vote", cast).review(candidates=[scan])

    assert (result.exit_code, result.kept[0].source) == (1, "finder")
    assert len({each.fingerprint for each in result.kept}) == 2, "an accept of one must not clear the other"


def in_prose_then_plain(reviewer, *proposals):
    chatty = f"Here they are:\n{json.dumps(findings(*proposals))}"
    return reviewer.on("findings", lambda seen: findings() if REMINDER in seen.user else chatty)


async def test_asking_again_for_a_plain_reply_keeps_an_unplaced_claim(reviewer, repo):
    injection(repo)

    result = await in_prose_then_plain(reviewer, proposal("store.py"), NIT).on("vote", vote(False)).review()

    assert (result.exit_code, "reaches the query" in result.meta.incomplete[0].detail) == (4, True)


async def test_asking_again_for_a_plain_reply_keeps_a_finding_on_a_whole_file(reviewer, repo):
    repo.commit({"old.py": INJECTABLE})
    repo.branch()
    repo.commit({"old.py": None, "new.py": INJECTABLE})
    in_prose_then_plain(reviewer, proposal("new.py")).on("vote", by_lens(impact=http_error(400)))

    result = await reviewer.review()

    assert (result.exit_code, [each.file for each in result.kept]) == (4, ["new.py"])


async def test_a_recovered_reply_does_not_pass_once_its_blocker_is_dismissed(reviewer, repo, cli):
    injection(repo)
    blocked = await reviewer.on("findings", f"And one more.\n{json.dumps(findings(proposal()))}").review()
    assert cli("decide", blocked.kept[0].id, "dismiss", "--reason", "An enum.", cwd=repo.path).code == 0

    assert (blocked.exit_code, (await reviewer.review()).exit_code) == (1, 4)
    assert (await reviewer.retry(blocked.run_id)).exit_code == 4


async def test_a_contract_that_passes_over_unmet_criteria_says_so(reviewer, repo, tmp_path):
    injection(repo)
    (contract := tmp_path / "contract.yaml").write_text("success_criteria: [It exports, It imports]\n")
    unmet = [{"criterion": name, "message": "Absent.", "passed": False} for name in ("c1", "c2")]
    objection = {"passed": False, "summary": "Nothing is done.", "details": unmet}
    reviewer.on("verdict", lambda seen: objection if "`correctness`" in seen.system else None)

    result = await reviewer.review(contract=contract)

    report = " ".join(render(result, "text").split())
    assert (result.exit_code, "is met" in report, "Contract: met" in report) == (0, False, False)
    assert "passed by majority, over 2 criteria marked as unmet" in report


async def test_a_mandatory_rule_that_matches_only_binary_files_is_not_satisfied(reviewer, repo):
    injection(repo, base=GUARDED, change={"admin/roles.png": b"\x89PNG\r\n\x1a\n\0\0"})

    result = await reviewer.review(allow_incomplete=True)

    assert (result.exit_code, result.stakeholder.mandatory_policy) == (4, "not_satisfied")
    assert "admin/roles.png" in result.meta.incomplete[0].detail
    assert (await reviewer.review(no_mandatory_lenses="Checked by eye.")).exit_code == 0
