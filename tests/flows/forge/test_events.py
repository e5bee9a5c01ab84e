"""`review --events` and `events pull`. test_pipelines.py follows them from the runner to a query."""

import json
import re
from datetime import UTC, datetime, timedelta

import pytest

from lensgate.adapters.git.repository import Repository
from lensgate.adapters.store import journal, pruning
from lensgate.adapters.store.importing import import_journals
from lensgate.adapters.store.reading import query
from lensgate.adapters.store.statistics import statistics
from lensgate.cli.output import write_events
from lensgate.domain.errors import StoreError
from lensgate.domain.events import make_event
from lensgate.domain.review_events import review_events
from lensgate.domain.statistics import Filters
from lensgate.flows.forge import pull_events as pulling
from tests.support.forge_server import TOKEN, GitHubServer
from tests.support.reviews import GUARDED, findings, injection, lens_findings, proposal, vote

both = pytest.mark.parametrize("forge", ["github", "gitlab"], indirect=True)
NOW = datetime.now(UTC)


@pytest.fixture
async def result(reviewer, repo):
    injection(repo, GUARDED, {"admin/export.py": "def export(): ...\ndef purge(): ...\n"})
    one, two = (lens_findings(line=line)["findings"][0] for line in (1, 2))
    reviewer.on("findings", findings(proposal()))
    reviewer.on("vote", vote(True) | {"severity": "major"})
    reviewer.on("lens_findings", {"status": "FINDINGS", "findings": [one, two | {"claim_key": "unaudited-purge"}]})
    return await reviewer.review()


def test_the_file_has_no_code_no_reasoning_and_nothing_of_a_stakeholder_finding(result, tmp_path):
    write_events(result, tmp_path / "new/events.jsonl", None)
    text, whole = (tmp_path / "new/events.jsonl").read_text(), str(review_events(result, ""))
    private = ["reaches the query", "Bind it", "Line 2 says", "leave no trace", "Record who", "admin/", "AUDIT_GAP"]
    for each in result.stakeholder.findings:
        private += [each.finding_id, each.claim_key, each.identity, each.code_digest, each.evidence_key]
    assert [word for word in private if word in text or word not in whole] == []
    assert " " not in re.sub(r'"voters":".*?"', "", text), "free text has spaces"
    lens = [
        row
        for row in map(json.loads, text.splitlines())
        if (row["type"], row.get("panel")) == ("finding", "stakeholder")
    ]
    assert [{"line", "file", "finding", "cluster"} & set(row) for row in lens] == [set(), set()]


def test_an_events_id_confirms_no_guess_at_a_stakeholder_findings(result):
    renamed = [each.model_copy(update={"finding_id": f"x{each.finding_id}"}) for each in result.stakeholder.findings]
    other = result.model_copy(update={"stakeholder": result.stakeholder.model_copy(update={"findings": renamed})})
    assert [each.event_id for each in review_events(other, "")] == [each.event_id for each in review_events(result, "")]


def test_the_file_gives_the_same_statistics_as_the_journal_and_adds_nothing_to_it(result, tmp_path, monkeypatch):
    write_events(result, file := tmp_path / "events.jsonl", None)
    assert import_journals([file]).added == 0
    at_home = statistics(Filters())
    monkeypatch.setenv("LENSGATE_HOME", str(tmp_path / "analyst"))
    import_journals([file])
    assert statistics(Filters()) == at_home
    assert query("SELECT panel, severity FROM findings ORDER BY ALL").rows == [
        *[("stakeholder", None)] * 2,
        ("voting", "major"),
    ]


def test_a_file_that_cannot_be_written_costs_no_review_and_no_verdict(result, cli, repo):
    done = cli("review", "--events", "app", cwd=repo.path)
    assert (done.code, "--events cannot write app" in done.err) == (2, True)
    after = write_events(result, repo.path / "app/db.py/events.jsonl", None)
    assert (after.exit_code, "could not write the events" in after.meta.notices[-1]) == (1, True)


def lines(run_id, kind="review", project="elsewhere", **data):
    event = make_event(kind, project, run_id, NOW, (), attempt=1, outcome="pass", **data)
    return {journal.NAME: journal.encode(project, [event])}


@pytest.fixture
def pull(forge):
    clone = Repository.find(forge.adopt(forge.repo).path)
    return lambda **options: pulling.pull_events(clone, NOW - timedelta(days=7), **options)


def run_ids(done):
    return [each.run_id for each in journal.read(done.project)]


@both
def test_each_artifact_is_fetched_once_and_its_storage_gets_no_token(forge, pull, repo):
    forge.keep(lines("too-old"), created_at=NOW - timedelta(days=9))
    for run_id in "abcde":
        forge.keep(lines(run_id))
    with GitHubServer(repo) as forge.storage:
        assert run_ids(pull()) == list("abcde")
        pruning.prune_events(1, NOW + timedelta(days=5), project=None, own_settings=False)
        forge.keep(lines("f"))
        again = pull()
    assert (again.artifacts, again.known, run_ids(again)) == (1, 5, ["f"])
    assert len(forge.storage.seen) == 6
    assert TOKEN not in str([(seen.headers, seen.query) for seen in forge.storage.seen])


@both
def test_only_our_own_workflows_artifacts_are_read(forge, pull):
    forge.keep(lines("ours"))
    forge.keep(lines("another workflow"), workflow="tests")
    forge.keep(lines("a branch's copy of ours"), event="push")
    forge.keep(lines("expired"), expired=True)
    assert run_ids(pull()) == ["ours"]
    assert len([seen for seen in forge.seen if "storage" in seen.path]) == 1
    named = "tests.yml" if isinstance(forge, GitHubServer) else "tests"
    assert run_ids(pull(workflow=named)) == ["ours", "another workflow"]


def test_a_forks_copy_of_the_workflow_is_never_read(forge, pull):
    forge.keep(lines("fork's copy"), event="pull_request", from_fork=True)
    forge.keep(lines("other name"), name="coverage")
    forge.keep(lines("near miss"), workflow="lensgate2")
    forge.keep(lines("fork's request"), from_fork=True)
    forge.keep(lines("queue"), workflow="lensgate-release", event="merge_group")
    forge.keep(lines("own branch"), event="pull_request")
    done = pull()
    assert (run_ids(done), done.foreign) == (["fork's request", "queue"], 3)
    assert run_ids(pull(workflow="lensgate.yml"))[2:] == ["own branch"]


def test_an_artifact_adds_no_decision_no_unlisted_field_and_no_other_project(forge, pull):
    files = [
        lines("a", kind, decision="dismiss", finding="f", reason="Text.")
        for kind in ("disposition", "validation", "review")
    ]
    forge.keep({f"{number}/{journal.NAME}": each[journal.NAME] for number, each in enumerate(files)})
    done = pull()
    assert [(each.type, each.data) for each in journal.read(done.project)] == [
        ("review", {"attempt": 1, "outcome": "pass"})
    ]
    assert journal.projects() == [done.project]


def test_a_bad_artifact_is_named_and_costs_no_other(forge, pull, cli, monkeypatch):
    bad = [forge.keep(files) for files in ({}, {"other.txt": "x"}, {journal.NAME: "{"}, {journal.NAME: "\n" * 9999})]
    bad[0].data = b"<html>"
    gone = forge.keep(lines("deleted since it was listed"))
    forge.fail("GET", f"{gone.id}/zip", 410, times=2)
    forge.keep(lines("good"))
    monkeypatch.setattr(pulling, "MAX_BYTES", 5000)
    done = pull()
    assert (run_ids(done), done.expired) == (["good"], 1)
    assert [int(problem.split()[1]) for problem in done.problems] == [each.id for each in bad]
    assert "over the limit" in done.problems[-1]
    again = cli("events", "pull", cwd=forge.repo.path)
    assert (again.code, again.err.count("was not read"), "1 pulled before" in again.out) == (3, 4, True)


@both
def test_a_pull_that_is_cut_short_keeps_what_it_has_and_the_next_goes_on(forge, pull):
    forge.keep(lines("a"))
    forge.fail("GET", f"/{forge.keep(lines('b')).id}/", 403)
    done = pull()
    assert (run_ids(done), "The token needs" in done.problems[0]) == (["a"], True)
    assert run_ids(pull()) == ["a", "b"]


def test_events_from_a_newer_version_stay_to_be_pulled(forge, pull):
    forge.keep({journal.NAME: '{"schema_version": 2}'})
    for _ in range(2):
        with pytest.raises(StoreError, match="Upgrade"):
            pull()


@pytest.mark.slow
def test_finding_nothing_is_said_and_bad_input_has_a_remedy(forge, pull, cli):
    for flags, code, said in [
        (["--repo", forge.repo.path], 0, "No review of the last 90d"),
        (["--since", "Monday"], 2, "12h, 7d or 4w"),
        ([], 2, "Use a clone"),
    ]:
        done = cli("events", "pull", *flags)
        assert (done.code, said in done.err) == (code, True), done.err
