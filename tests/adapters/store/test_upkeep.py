"""Pruning, purging and importing."""

import json
import shutil

import pytest

from lensgate.adapters.store import journal, pruning
from lensgate.adapters.store.dispositions import decisions_for
from lensgate.adapters.store.importing import import_journals
from lensgate.adapters.store.pruning import prune_events, purge
from lensgate.adapters.store.reading import query
from lensgate.adapters.store.record import record_events, record_review
from lensgate.domain.errors import StoreError, UsageError
from lensgate.domain.events import disposition_event, revocation_event
from lensgate.domain.review_events import review_events
from tests.support.analyst import analyst
from tests.support.history import day, decision, finding, result

MARKER = "zebra-crossing-marker"


def runs():
    return [run_id for (run_id,) in query("SELECT run_id FROM reviews ORDER BY 1").rows]


def files_with_marker(home):
    return {path.name for path in home.rglob("*") if path.is_file() and MARKER.encode() in path.read_bytes()}


def test_pruning_keeps_recent_events_decisions_in_force_and_malformed_lines(home):
    record_review(result("old", [finding("f1", "kkk", summary=MARKER)]))
    decisions = [
        decision("stands", "defer"),
        decision("stands", "dismiss", at=day(1)),
        decision("limited", until=day(500).date()),
        decision("expired", until=day(50).date()),
        decision("revoked"),
    ]
    events = [disposition_event("shop", "old", each) for each in decisions]
    record_events("shop", [*events, revocation_event("shop", "old", "revoked", at=day(1))])
    with journal.path_of("shop").open("ab") as file:
        file.write(b'{"torn": \xff')
    record_review(result("recent", at=day(90)))
    assert files_with_marker(home) == {"lens-events.jsonl", "events.duckdb"}

    with analyst(read_only=True):
        assert prune_events(30, day(100)) == (13 + 2, 3 + 4, 2, 1)
    assert files_with_marker(home) == set()
    assert b'{"torn": \xff\n' in journal.path_of("shop").read_bytes()
    assert {(each.finding, each.decision) for each in decisions_for("shop")} == {
        ("stands", "dismiss"),
        ("limited", "dismiss"),
        ("expired", "dismiss"),
    }
    assert runs() == ["recent"]
    assert journal.path_of("shop").stat().st_mode & 0o777 == 0o600
    assert prune_events(10**9, day(100)).removed == 0


def test_an_older_copy_of_a_pruned_journal_revives_nothing(tmp_path):
    names = ("revoked", "limited", "reopened")
    journal.append("shop", [disposition_event("shop", "r1", decision(name)) for name in names])
    older = shutil.copy(journal.path_of("shop"), tmp_path / "older.jsonl")
    later = [decision("limited", "defer", at=day(1), until=day(2).date()), decision("reopened", "fix_now", at=day(1))]
    journal.append("shop", [disposition_event("shop", "r1", each) for each in later])
    journal.append("shop", [revocation_event("shop", "r1", "revoked", at=day(1))])
    assert prune_events(30, day(100)).removed == 3
    assert import_journals([older]).added == 3
    assert decisions_for("shop") == later


def test_a_review_recorded_in_mid_prune_survives(monkeypatch):
    record_review(result("old"))
    rewrite, late = pruning._rewrite, [result("meanwhile", at=day(100))]

    def interrupted(project, stays):
        def slowly(line):
            if late:
                record_review(late.pop())
            return stays(line)

        return rewrite(project, slowly)

    monkeypatch.setattr(pruning, "_rewrite", interrupted)
    prune_events(30, day(100))
    assert runs() == ["meanwhile"]


def test_each_project_is_pruned_by_its_own_setting():
    record_review(result("long", project="bank"), retention_days=730)
    record_review(result("short", project="toy"), retention_days=7)
    record_review(result("unset", project="shop"))
    prune_events(365, day(100))
    assert runs() == ["long", "unset"]
    prune_events(365, day(400))
    assert runs() == ["long"]
    journal.path_of("bank").with_name("retention.json").write_text("{")
    with pytest.raises(StoreError, match="damaged"):
        prune_events(365, day(400))
    with pytest.raises(UsageError):
        prune_events(0, day(400))
    prune_events(365, day(400), project="bank", own_settings=False)
    assert runs() == []


def test_purging_leaves_nothing_of_one_project_and_all_of_another(home):
    for project, text in (("shop", MARKER), ("bank", "Other")):
        record_review(result(project, [finding("f1", "kkk", summary=text)], project=project))
        (home / "runs" / project).mkdir(parents=True)
        (home / "runs" / project / "job.json").write_text(json.dumps({"project": project, "change": text}))
    (home / "scratch" / "read-killed").mkdir()
    shutil.copy(home / "events.duckdb", home / "scratch" / "read-killed")
    with analyst(read_only=False):
        assert purge("shop") == (13, 1)
    assert files_with_marker(home) == set()
    assert runs() == [path.name for path in (home / "runs").iterdir()] == ["bank"]


def lines(*results):
    return "".join(each.model_dump_json() + "\n" for review in results for each in review_events(review, "ci"))


def test_importing_merges_masks_and_doubles_nothing(tmp_path):
    secret = "AKIA" + "Q7ZP4XK2M9WD3RTB"
    ours, theirs = result("r1"), result("r2", [finding("f1", "kkk", summary=secret)], project="bank")
    record_review(ours)
    escaping = lines(result("r3", project="../out")).splitlines()[0]
    source = tmp_path / "artifacts" / "job-1" / journal.NAME
    source.parent.mkdir(parents=True)
    source.write_text(lines(ours, theirs) + escaping + '\n{"torn')
    assert import_journals([tmp_path / "artifacts"]) == (13, 3, 2, 0)
    size = journal.path_of("bank").stat().st_size
    assert import_journals([source, journal.path_of("bank")]) == (0, 29, 2, 0)
    assert journal.path_of("bank").stat().st_size == size
    assert secret not in journal.path_of("bank").read_text()
    assert (runs(), journal.projects()) == (["r1", "r2"], ["bank", "shop"])


@pytest.mark.parametrize(("encoding", "end"), [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("utf-8", "\n\n")])
def test_a_journal_imports_however_it_was_saved(tmp_path, encoding, end):
    text = lines(result("r1", [finding("f1", "kkk", summary="café\u2028")]))
    (tmp_path / "saved.jsonl").write_bytes(text.replace("\n", end).strip().encode(encoding))
    assert import_journals([tmp_path / "saved.jsonl"]) == (13, 0, 0, 0)
    assert query("SELECT summary FROM findings").rows == [("café\u2028",)]


def test_a_wrong_path_imports_nothing(tmp_path):
    (tmp_path / "good.jsonl").write_text(lines(result("r1")))
    (tmp_path / "result.json").write_text(result("r1").model_dump_json())
    for wrong in ("result.json", "absent.jsonl", "."):
        with pytest.raises(UsageError):
            import_journals([tmp_path / "good.jsonl", tmp_path / wrong])
    assert journal.projects() == []
