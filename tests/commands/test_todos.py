"""Tasks, at each target."""

import pytest

from lensgate.adapters.store.dispositions import decisions_for
from lensgate.domain.todos import tasks_for, todo_marker
from lensgate.domain.triage import decidable
from lensgate.reports.todos import todo_body, todo_item, todo_line, todo_title
from tests.support import deciding, results
from tests.support.deciding import command, dismiss, flagging, injected, lens_id, two_lenses
from tests.support.forge_server import GitHubServer, GitLabServer
from tests.support.hostile import assert_inert_markdown, poisoned
from tests.support.reviews import INJECTABLE
from tests.support.stakeholder import CONTEXT, claim, reporting

journal_only = deciding.journal_only
pytestmark = pytest.mark.usefixtures("journal_only")

POLICY = ".lensgate/lens-policy.yaml"


def track(repo, name, *flags):
    return command(repo, "decide", name, "track", "--reason", "Next sprint.", *flags)


async def test_with_no_target_the_todo_is_printed(reviewer, repo):
    name = (await injected(reviewer)).kept[0].id
    assert dismiss(repo, name).out == ""
    done = command(repo, "decide", name, "fix_now")
    assert done.out.startswith("- [ ] Fix now: Bind it as a parameter. (`app/db.py:2`)")
    assert (done.code, "No task target is set" in done.err, (repo.path / "TODOS.md").exists()) == (0, True, False)

    repo.write({POLICY: "todo_target: todos_md\n"})
    assert command(repo, "decide", name, "fix_now").out == ""
    assert (repo.path / "TODOS.md").read_text() == done.out


@pytest.mark.parametrize(("encoding", "end"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")])
async def test_deciding_twice_adds_one_todo_even_after_the_code_moves(reviewer, repo, encoding, end):
    before = f"# To do{end}{end}Caf\xe9".encode(encoding)
    name = (await injected(reviewer)).kept[0].id
    repo.write({"TODOS.md": before})
    assert "Added a task to TODOS.md" in track(repo, name).err
    repo.commit({"app/db.py": "import os\n\n" + INJECTABLE + "    pass\n"})
    await reviewer.review(base="main")
    assert "has this task already" in command(repo, "decide", name, "fix_now").err
    data = (repo.path / "TODOS.md").read_bytes()
    assert data.startswith(before)
    assert [row[:12] for row in data.decode(encoding).split(end)[3:]] == [
        "", "- [ ] Bind i", "  - security", "  - Note: Ne", ""
    ]  # fmt: skip


async def test_twins_get_a_todo_each(reviewer, repo):
    repo.commit({"TODOS.md": ""})
    repo.write({"a.py": "def a(x):\n    run(x)\n\n\ndef b(x):\n    run(x)\n"})
    reviewer.on("findings", flagging("a.py", "run("))
    for finding in (await reviewer.review(untracked=True)).kept:
        track(repo, finding.id)
    assert (repo.path / "TODOS.md").read_text().count("- [ ]") == 2


async def test_converging_findings_share_a_todo_and_others_do_not(reviewer, repo):
    apart = {"remediation_key": "remove-export"}
    insider, enterprise = (
        [("a", 3, "BLOCKING"), ("c", 2, "MATERIAL")],
        [("b", 3, "MATERIAL"), ("d", 2, "MATERIAL", apart)],
    )
    result = await two_lenses(reviewer, insider, enterprise, {"TODOS.md": ""})
    for key in "ab":
        assert track(repo, lens_id(result, key)).code == 0
    text = (repo.path / "TODOS.md").read_text()
    assert text.count("- [ ]") == 1
    assert "- insider-abuse: The frame of insider-abuse." in text
    assert "- enterprise-readiness: The frame of enterprise-readiness." in text
    track(repo, lens_id(result, "c"))
    assert (repo.path / "TODOS.md").read_text().count("- [ ]") == 3


async def test_a_link_cannot_lead_a_todo_elsewhere_and_the_decision_is_kept(reviewer, repo, tmp_path):
    result, link = await injected(reviewer), repo.path / "TODOS.md"
    (tmp_path / "outside.md").write_text("Mine.\n")
    for target in (tmp_path / "outside.md", tmp_path / "new.md", repo.path / ".git/x.md", repo.path / "app/db.py"):
        before = target.exists() and target.read_text()
        link.symlink_to(target)
        done = track(repo, result.kept[0].id)
        link.unlink()
        assert (done.code, "symbolic link" in done.err, done.out[:5]) == (3, True, "- [ ]")
        assert (target.exists() and target.read_text()) == before
    assert [each.decision for each in decisions_for(result.meta.project)] == ["track"]

    repo.write({"docs/todo.md": ""})
    link.symlink_to("docs/todo.md")
    assert track(repo, result.kept[0].id).code == 0
    assert "Bind it" in (repo.path / "docs/todo.md").read_text()


async def test_a_todo_in_a_plan_does_not_end_the_decision_that_made_it(reviewer, repo):
    repo.commit({POLICY: "todo_target: plan_file\n", "docs/plan.md": "# Export\n\nSupport exports everyone."})
    reviewer.on("lens_findings", reporting(claim(evidence={"path": "docs/plan.md", "line": 3})))
    options = {"plan": repo.path / "docs/plan.md", "lens": ["insider-abuse"], "context": CONTEXT, "profiles": []}
    (finding,) = decidable(await reviewer.review(**options))
    assert "Added a task to docs/plan.md" in track(repo, finding.finding_id).err
    assert decidable(await reviewer.review(**options))[0].decision.standing == "in_force"

    repo.write({"docs/plan.md": "Another plan.\n"})
    assert "--plan FILE" in track(repo, finding.finding_id).err
    assert (repo.path / "docs/plan.md").read_text() == "Another plan.\n"


async def test_a_review_of_code_needs_the_plan_named(reviewer, repo):
    name = (await injected(reviewer, {POLICY: "todo_target: plan_file\n", "plan.md": "# Plan\n"})).kept[0].id
    assert track(repo, name).code == track(repo, name, "--plan", repo.path / "pan.md").code == 3
    assert track(repo, name, "--plan", repo.path / "plan.md").code == 0
    assert "# Plan\n\n- [ ] Bind it" in (repo.path / "plan.md").read_text()


@pytest.mark.parametrize("server", [GitHubServer, GitLabServer])
async def test_todos_on_a_forge(reviewer, repo, monkeypatch, server):
    with server(repo) as forge:
        forge.install(monkeypatch)
        forge.adopt(repo)
        name = (await injected(reviewer, {POLICY: "todo_target: issue\n"})).kept[0].id
        dismiss(repo, name)
        assert forge.seen == []

        forge.fail("POST", "issues", 403)
        assert track(repo, name).code == 3
        for _ in range(2):
            assert forge.url in track(repo, name).err
        (issue,) = forge.issues
        assert (issue["title"], "The name reaches the query." in issue["body"]) == ("Bind it as a parameter.", True)

        repo.write({POLICY: "todo_target: pr_checklist\n"})
        assert "--pr N" in track(repo, name).err
        forge.open_request(7)
        assert track(repo, name).code == track(repo, name, "--pr", 7).code == 0
        (comment,) = forge.comments
        assert (comment.number, comment.body.count("- [ ] Bind it")) == (7, 1)


def test_hostile_text_stays_text_in_every_todo():
    result = poisoned(results.everything())
    distinct = [each.model_copy(update={"identity": str(at)}) for at, each in enumerate(decidable(result))]
    todos = tasks_for(distinct, "track", result.run_id, result)
    assert len(todos) > 2
    for todo in todos:
        item = todo_item(todo).replace(todo_marker(todo.key), "", 1)
        assert item.count("\n") == len(todo.findings) + 2
        for text in (item, todo_body(todo), todo_line(todo), todo_title(todo)):
            assert_inert_markdown(text)
