"""`lensgate learn`, from a person's dismissals to the requests of the next review."""

import json

import pytest

from lensgate.adapters.git.repository import Repository
from lensgate.adapters.store import journal
from lensgate.adapters.store.project import project_slug
from lensgate.domain.events import disposition_event
from lensgate.domain.review_events import review_events
from tests.support.history import decision, finding, result
from tests.support.reviews import GUARDED, INJECTABLE, findings, injection, lens_findings, proposal
from tests.support.script import http_error

REASON = "The name comes from the Table enum."
RULE = "Names from the `Table` enum are safe in SQL text."
ANSWER = {"rules": [{"citations": [{"source": at, "quote": "from the Table enum"} for at in (1, 2)], "text": RULE}]}


@pytest.fixture
def dismissed(repo):
    repo.commit({"README.md": "A shop.\n"})
    project = project_slug(Repository.find(repo.path))
    events = review_events(result("r1", [finding("f1", "kkk"), finding("f2", "kkk")], project=project), "dev-1")
    events += [disposition_event(project, "r1", decision(name, reason=REASON)) for name in ("f1", "f2")]
    journal.append(project, events)
    return repo


def test_a_rule_changes_nothing_until_committed_and_never_reaches_a_stakeholder_lens(cli, repo, models):
    own = "- Every export is audited.\n"
    files = {"app/report.py": INJECTABLE, "admin/export.py": "export()\n"}
    injection(repo, GUARDED | {".lensgate/guidelines.md": own}, files)
    models.on("findings", findings(proposal(), proposal("app/report.py"))).on("lens_findings", lens_findings())
    models.on("rules", ANSWER)

    def review():
        return cli("review", "--profile", "security", "--no-cache", "--format", "json", cwd=repo.path)

    first = review().json
    ids = [each["id"] for each in first["kept"]]
    [of_lens] = first["stakeholder"]["findings"]
    for name in ids:
        assert cli("decide", name, "dismiss", "--reason", REASON, cwd=repo.path).code == 0
    assert (
        cli("feedback", of_lens["finding_id"], "--validity", "refuted", "--note", "Private.", cwd=repo.path).code == 0
    )

    done = cli("learn", cwd=repo.path)
    [line] = done.out.strip().splitlines()
    assert (done.code, repo.git("status", "--short")) == (0, "")
    assert line.startswith(f"- {RULE} (lensgate learn: ")
    assert all(name in line for name in ids)
    assert done.err.count(f"Reason: {REASON}") == 2
    [asked] = models.seen("rules")
    assert not any(text in asked.user for text in ("Private.", "admin/export.py", of_lens["stakeholder_frame"]))

    repo.write({".lensgate/guidelines.md": own + done.out})
    repo.git("checkout", "-q", "main")
    repo.commit()
    repo.git("checkout", "-q", "feature")
    [before] = models.seen("lens_findings")
    models.requests.clear()
    assert review().code == 1
    assert [RULE in seen.user for seen in models.seen("findings")] == [True]
    assert [seen.user for seen in models.seen("lens_findings")] == [before.user]
    assert "Every export is audited." in before.user

    repo.git("checkout", "-q", "main")
    assert cli("learn", "--format", "json", cwd=repo.path).json["status"] == "too_little_history"


def test_a_dry_run_and_too_little_history_need_no_key(cli, dismissed):
    dry = cli("learn", "--dry-run", "--model", "anthropic/claude-haiku-4-5", cwd=dismissed.path)
    assert (dry.code, dry.out) == (0, "")
    assert "One call to anthropic/claude-haiku-4-5 would read 2 false alarms (2 dismissed)" in dry.err
    few = cli("learn", "--at-least", "3", cwd=dismissed.path)
    assert (few.code, few.out, "too little history" in few.err) == (0, "", True)
    assert cli("learn", cwd=dismissed.path).code == 2


def test_shared_dismissals_count_on_a_machine_that_never_saw_the_findings(cli, repo):
    entries = [
        decision(name, reason=REASON, file="app/db.py", claim="Input reaches SQL.").model_dump(
            mode="json", exclude={"source"}, exclude_defaults=True
        )
        for name in ("a" * 32, "b" * 32, "insider-abuse:no-audit:0a1b2c3d")
    ]
    repo.commit({".lensgate/decisions.yaml": json.dumps({"decisions": entries})})
    sources = cli("learn", "--dry-run", "--format", "json", cwd=repo.path).json["sources"]
    assert [(each["id"], each["reason"]) for each in sources] == [("a" * 8, REASON), ("b" * 8, REASON)]


def test_excluded_files_and_older_alarms_are_not_read(cli, dismissed):
    assert cli("learn", "--since", "2026-03-03", "--format", "json", cwd=dismissed.path).json["sources"] == []
    dismissed.write({".lensgate/config.yaml": "exclude: ['app/**']\n"})
    assert cli("learn", "--format", "json", cwd=dismissed.path).json["sources"] == []


def test_a_relayed_answer_is_awaited_until_its_citations_hold(cli, dismissed, tmp_path):
    def run():
        return cli("learn", "--relay", tmp_path / "relay", "--format", "json", cwd=dismissed.path)

    assert run().code == 4
    [request] = (tmp_path / "relay").glob("learn-*.request.md")
    reply = request.with_name(request.name.replace("request.md", "reply.json"))
    reply.write_text(json.dumps(ANSWER).replace('"source": 2', '"source": 3'))
    wrong = run()
    assert (wrong.code, wrong.json["rules"], "cites source 3" in wrong.err) == (4, [], True)
    reply.write_text(json.dumps(ANSWER))
    [rule] = run().json["rules"]
    assert (rule["text"], [each["id"] for each in rule["sources"]]) == (RULE, ["f1", "f2"])


def test_a_failed_call_is_an_error_and_not_an_empty_draft(cli, dismissed, models):
    models.on("rules", http_error(401, "Bad key."))
    done = cli("learn", "--model", "anthropic/claude-haiku-4-5", cwd=dismissed.path)
    assert (done.code, done.out, "Bad key." in done.err) == (3, "", True)
    assert [seen.model for seen in models.requests] == ["claude-haiku-4-5"]
