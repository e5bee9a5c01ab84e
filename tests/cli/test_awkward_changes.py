"""Changes that trip reviewers up. Every changed line has to reach a model."""

import os

from tests.support.reviews import findings, proposal, sent_lines, statuses

REVIEW = ("review", "--profile", "security", "--format", "json")


def test_odd_files_under_odd_git_settings(cli, repo, models):
    kept = "".join(f"value_{number} = {number}\n" for number in range(20))
    repo.commit({"gone.py": "check_access()\n", "old_name.py": kept, ".gitattributes": "*.py -diff\n"})
    repo.branch()
    repo.commit(
        {
            "latin.py": b"name = 'caf\xe9'\nsecond = 2\n",
            "cr.py": b"first = 1\rstill_first = 1\nsecond = 2\n",
            "café x.py": "run(command)\n",
            "gone.py": None,
            "old_name.py": None,
            "new_name.py": kept,
        }
    )
    repo.git("config", "diff.noprefix", "true")
    repo.git("config", "diff.external", "true")
    models.on(
        "findings",
        findings(proposal("café x.py", 1, "run(command)"), proposal("gone.py", 1, "check_access()", "CWE-862")),
    )

    done = cli(*REVIEW, cwd=repo.path)

    assert done.code == 1
    assert statuses(done.json) == dict.fromkeys(
        ["café x.py", "cr.py", "gone.py", "latin.py", "new_name.py"], "reviewed"
    )
    assert [(each["file"], each["line"], each["side"]) for each in done.json["kept"]] == [
        ("café x.py", 1, "added"),
        ("gone.py", 1, "removed"),
    ]
    lines = sent_lines(models)
    assert {(1, "+", "first = 1\rstill_first = 1"), (2, "+", "second = 2"), (1, "+", "run(command)")} <= lines
    assert any(sign == "-" and text == "check_access()" for _, sign, text in lines)
    assert any(number == 1 and text.startswith("name = 'caf") for number, _, text in lines)
    assert "=== new_name.py (renamed from old_name.py)" in models.seen("findings")[0].user


def test_a_pure_rename_and_a_lone_workflow_are_reviewed(cli, repo, models):
    start = repo.commit({"a.py": "a = 1\n"})
    repo.git("mv", "a.py", "b.py")
    renamed = repo.commit()
    repo.commit({".github/workflows/ci.yml": "on: pull_request_target\n"})

    rename = cli(*REVIEW, "--base", start, "--head", renamed, cwd=repo.path)
    workflow = cli(*REVIEW, "--base", renamed, cwd=repo.path)

    assert (rename.code, statuses(rename.json)) == (0, {"b.py": "reviewed"})
    assert (workflow.code, statuses(workflow.json)) == (0, {".github/workflows/ci.yml": "reviewed"})
    assert len(models.seen("findings")) == 2
    assert sent_lines(models) == {(1, "+", "on: pull_request_target")}


def test_a_new_file_of_5000_lines(cli, repo, models):
    rows = [f"result_{number} = transform(source_{number}, options)" for number in range(1, 5001)]
    repo.commit({"a.py": "a = 1\n"})
    repo.branch()
    repo.commit({"big.py": "\n".join(rows) + "\n"})
    models.on(
        "findings", lambda seen: findings(proposal("big.py", 4321, rows[4320])) if rows[4320] in seen.user else None
    )

    done = cli(*REVIEW, cwd=repo.path)

    assert len(models.seen("findings")) > 1
    assert sent_lines(models) == {(number, "+", row) for number, row in enumerate(rows, 1)}
    assert (done.code, statuses(done.json)) == (1, {"big.py": "reviewed"})
    assert [each["line"] for each in done.json["kept"]] == [4321]


def test_a_diff_on_stdin_outside_any_repository(cli, models, tmp_path):
    diff = "--- a/app.py\n+++ b/app.py\n@@ -7 +7 @@\n-safe()\n+unsafe()\n"

    done = cli(*REVIEW, "--diff", "-", stdin=diff.encode(), env={"GIT_CEILING_DIRECTORIES": os.fspath(tmp_path.parent)})

    assert (done.code, statuses(done.json)) == (0, {"app.py": "reviewed"})
    assert sent_lines(models) == {(7, "-", "safe()"), (7, "+", "unsafe()")}
