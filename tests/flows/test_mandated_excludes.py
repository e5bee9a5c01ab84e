"""`exclude` keeps a file from the other panels, but not from the lens of a mandatory rule that covers it."""

import pytest

from tests.support.reviews import GUARDED, lens_findings

RULES = GUARDED | {".lensgate/config.yaml": "exclude: ['**/generated/**']\n"}
HIDDEN = "admin/generated/export.py"


@pytest.fixture(params=["commits", "worktree", "diff"])
def source(request, repo, tmp_path):
    def options():
        (tmp_path / "change.diff").write_text(repo.git("diff", "main", "HEAD") + "\n")
        return {
            "commits": {"base": "main", "head": "HEAD"},
            "worktree": {},
            "diff": {"diff": tmp_path / "change.diff"},
        }[request.param]

    return options


def branch(repo, change, base=None):
    repo.commit(RULES | (base or {}))
    repo.branch()
    repo.commit(change)


def sent(reviewer, kind):
    return "".join(request.user for request in reviewer.seen(kind))


async def test_only_the_mandatory_lens_reads_it_and_its_finding_gates(repo, reviewer, source):
    branch(repo, {HIDDEN: "dump_everyone()\n", "generated/other.py": "elsewhere()\n", "app.py": "plain()\n"})
    reviewer.on("lens_findings", lens_findings(HIDDEN))
    result = await reviewer.review(**source())
    assert "1 + dump_everyone()" in sent(reviewer, "lens_findings")
    assert "dump_everyone" not in sent(reviewer, "findings")
    assert "elsewhere()" not in sent(reviewer, "*")
    assert (result.exit_code, result.meta.incomplete) == (1, ())
    assert [row.status for row in result.meta.coverage] == ["excluded", "reviewed", "excluded"]
    assert any(notice.endswith(f"its lenses read them: {HIDDEN}.") for notice in result.meta.notices)


async def test_a_bypass_leaves_it_unread(repo, reviewer):
    branch(repo, {HIDDEN: "dump_everyone()\n", "app.py": "plain()\n"})
    result = await reviewer.review(no_mandatory_lenses="An incident.", lens=["insider-abuse"])
    assert "plain()" in sent(reviewer, "lens_findings")
    assert "dump_everyone" not in sent(reviewer, "*")
    assert not any(HIDDEN in notice for notice in result.meta.notices)


async def test_a_file_that_nobody_has_read_cannot_be_moved_under_the_rule_unseen(repo, reviewer, source):
    branch(
        repo, {"generated/export.py": None, HIDDEN: "dump_everyone()\n"}, {"generated/export.py": "dump_everyone()\n"}
    )
    options = source()
    result = await reviewer.review(**options)
    shown = "1 + dump_everyone()" in sent(reviewer, "lens_findings")
    assert (shown, result.exit_code) == ((False, 4) if "diff" in options else (True, 0))


async def test_a_decision_on_it_is_bound_to_its_text(repo, reviewer):
    branch(repo, {HIDDEN: "dump_everyone()\n"})
    reviewer.on("lens_findings", lens_findings(HIDDEN))
    [before] = (await reviewer.review()).stakeholder.findings
    repo.commit({HIDDEN: "dump_everyone(with_passwords=True)\n"})
    [after] = (await reviewer.review()).stakeholder.findings
    assert before.code_digest != after.code_digest
