"""What a repository has written down reaches the panels, and `paths` narrows a profile."""

import pytest

from lensgate.commands.dry_run import preview
from lensgate.domain.house_rules import HOUSE_RULES_TOKENS
from lensgate.reports.formats import render_preview
from tests.support.reviews import GUARDED, findings, injection, proposal

RULE_FILES = (
    "AGENTS.md",
    "CLAUDE.md",
    "REVIEW.md",
    ".cursor/rules/sql.mdc",
    ".github/copilot-instructions.md",
    "app/AGENTS.md",
    "app/.cursor/rules",
    "app/.lensgate/guidelines.md",
)
PAYMENTS = "profiles:\n  payments: {brief: Find lost money., lenses: [real], paths: [/pay/]}\n"


def sent(reviewer, kind="*"):
    return "\n".join(seen.system + seen.user for seen in reviewer.seen(kind))


async def test_finders_voters_and_judges_read_them_as_evidence_and_lenses_do_not(reviewer, repo, tmp_path):
    others = {
        "web/AGENTS.md": "RULE of web",
        "application/CLAUDE.md": "RULE of application",
        "NOT_AGENTS.md": "RULE no",
    }
    base = {path: f"RULE of {path}" for path in RULE_FILES} | others | GUARDED
    injection(repo, base=base, change={"admin/export.py": "export_all(customers)\n"})
    (contract := tmp_path / "contract.yaml").write_text("success_criteria: [It works]\n")
    reviewer.on("findings", findings(proposal()))

    await reviewer.review(contract=contract)

    for kind in ("findings", "vote", "verdict"):
        seen = reviewer.seen(kind)[0]
        fenced = seen.user.partition("<guidelines-")[2].partition("</guidelines-")[0]
        assert [path for path in RULE_FILES if f"RULE of {path}" not in fenced] == [], kind
        assert (seen.system + seen.user).count("RULE ") == len(RULE_FILES)
    assert "RULE " not in sent(reviewer, "lens_findings")
    dry_run = preview(await reviewer.job())
    assert sorted(dry_run.house_rules) == sorted(RULE_FILES)
    assert "app/AGENTS.md" in render_preview(dry_run, "text")


async def test_a_voter_reads_only_those_of_its_findings_folder(reviewer, repo):
    injection(repo, base={"web/AGENTS.md": "RULE of web"}, change={"web/page.py": "x = 1\n"})
    reviewer.on("findings", findings(proposal()))

    await reviewer.review()

    assert ("RULE of web" in sent(reviewer, "findings"), "RULE of web" in sent(reviewer, "vote")) == (True, False)


async def test_a_change_cannot_write_its_own(reviewer, repo):
    injection(repo, base={"AGENTS.md": "OLD RULE"}, change={"AGENTS.md": "NEW RULE", "app/CLAUDE.md": "NEW RULE"})

    job = await reviewer.job()

    assert [(each.path, each.text) for each in job.house_rules] == [("AGENTS.md", "OLD RULE")]


async def test_a_link_is_followed_within_the_tree_and_its_text_is_sent_once(reviewer, repo, tmp_path):
    (tmp_path / "private.md").write_text("PRIVATE")
    (repo.path / "app").mkdir()
    links = {"CLAUDE.md": "AGENTS.md", "REVIEW.md": tmp_path / "private.md", "app/AGENTS.md": "AGENTS.md"}
    for name, target in (links | {"app/CLAUDE.md": "../docs/app.md"}).items():
        (repo.path / name).symlink_to(target)
    injection(repo, base={"AGENTS.md": "SHARED RULE", "docs/app.md": "LINKED RULE"})

    assert (await reviewer.review()).outcome == "pass"
    assert [sent(reviewer).count(text) for text in ("SHARED RULE", "LINKED RULE", "PRIVATE")] == [1, 1, 0]


@pytest.mark.parametrize("setting", ["house_rules: false", "exclude: [AGENTS.md]"])
async def test_they_can_be_kept_from_the_models(reviewer, repo, setting):
    injection(repo, base={"AGENTS.md": "A RULE", ".lensgate/config.yaml": setting})

    await reviewer.review()

    assert "A RULE" not in sent(reviewer)


async def test_they_are_masked_and_the_most_general_are_cut_first(reviewer, repo):
    secret = "AKIA" + "Q7LM2XV9RT4KP8ZW"
    injection(repo, base={"AGENTS.md": "Général advice.\n" * 50_000, "app/AGENTS.md": f"NEAR RULE, with {secret}"})

    await reviewer.review()

    [seen] = reviewer.seen("findings")
    fenced = seen.user.partition("<guidelines-")[2].partition("</guidelines-")[0]
    assert ("NEAR RULE" in fenced, secret in fenced, "The rest did not fit" in fenced) == (True, False, True)
    assert len(fenced.encode()) < 3 * HOUSE_RULES_TOKENS + 40


async def test_a_profile_reads_only_its_paths(reviewer, repo):
    injection(repo, base={".lensgate/config.yaml": PAYMENTS}, change={"pay/refund.py": "refund(cents)\n"})

    result = await reviewer.review(profiles=["payments", "security"])

    [own] = [seen.user for seen in reviewer.seen("findings") if "lost money" in seen.user]
    assert ("pay/refund.py" in own, "app/db.py" in own) == (True, False)
    assert (result.outcome, {row.status for row in result.meta.coverage}) == ("pass", {"reviewed"})


async def test_a_file_that_no_selected_profile_reads_blocks(reviewer, repo):
    injection(repo, base={".lensgate/config.yaml": PAYMENTS}, change={"uv.lock": "x\n"})

    result = await reviewer.review(profiles=["payments"])

    assert [(gap.reason, gap.file) for gap in result.meta.incomplete] == [("outside-paths", "app/db.py")]
    assert (result.exit_code, reviewer.requests) == (4, [])
    assert "would go unread" in render_preview(preview(await reviewer.job(profiles=["payments"])), "text")


async def test_a_file_that_is_moved_out_of_a_profiles_paths_is_still_read(reviewer, repo):
    code = "".join(f"refund({n})\n" for n in range(20))
    repo.commit({".lensgate/config.yaml": PAYMENTS, "pay/refund.py": code})
    repo.branch()
    repo.commit({"pay/refund.py": None, "misc/refund.py": code + "keep(cents)\n"})

    assert (await reviewer.review(profiles=["payments"])).outcome == "pass"
    assert "keep(cents)" in sent(reviewer)
