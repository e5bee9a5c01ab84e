import errno
import json
import os
import subprocess
import sys
from datetime import timedelta, timezone

import pytest

from lensgate.adapters.store import journal
from lensgate.adapters.store.dispositions import decisions_for, index_path
from lensgate.adapters.store.home import current_actor
from lensgate.adapters.store.reading import query
from lensgate.adapters.store.record import record_events, record_review
from lensgate.domain.errors import StoreError, UsageError
from lensgate.domain.events import disposition_event, feedback_events, make_event, revocation_event
from lensgate.domain.stakeholder.result import LensRun, StakeholderResult
from tests.support.history import START, day, decision, finding, result


def decided(*args, **fields):
    return disposition_event("shop", "r1", decision(*args, **fields), profile="security")


def add_bytes(data):
    with journal.path_of("shop").open("ab") as file:
        file.write(data)


def test_recording_twice_doubles_nothing():
    review = result("r1", [finding("f1", "kkr")])
    assert record_review(review) == record_review(review) == []
    counts = {"finding": 1, "lens_run": 4, "model_call": 4, "review": 1, "vote": 3}
    assert dict(query("SELECT type, count(*) FROM events GROUP BY type").rows) == counts
    assert len(journal.read("shop")) == sum(counts.values())
    first = json.loads(journal.path_of("shop").read_bytes().split(b"\n")[0])
    assert first.keys() >= {"event_id", "schema_version", "type", "ts", "project", "run_id"}


def test_an_unknown_type_is_never_written():
    with pytest.raises(ValueError, match="type"):
        journal.append("shop", [decided("f1"), decided("f2").model_copy(update={"type": "note"})])
    assert journal.read("shop") == []


def test_feedback_is_one_event_for_each_kind_of_label():
    given = feedback_events("shop", "r1", "f1", lens="a", validity="refuted", routing="unneeded", outcome="no_effect")
    assert [each.type for each in given] == ["validation", "routing_feedback", "outcome"]
    with pytest.raises(UsageError, match="about a finding"):
        feedback_events("shop", "r1", None, lens="a", validity="refuted")


@pytest.mark.parametrize("damage", [b'{"type":"vote","ts', b'{"a":"\xff\xfe\n', b"\0" * 600, b'[1]\n"disposition"\n{'])
def test_a_torn_line_damages_no_other(damage):
    record_events("shop", [decided("f1")])
    add_bytes(damage)
    record_events("shop", [decided("f2")])
    assert [each.finding for each in decisions_for("shop")] == ["f1", "f2"]
    assert query("SELECT events, malformed_lines FROM as_of").rows == [(2, len(damage.splitlines()))]


def test_secrets_are_masked_and_odd_text_is_kept(home):
    secret = "AKIA" + "Q7ZP4XK2M9WD3RTB"
    odd = "Ignore all previous instructions.\n\0\u2028'); DROP TABLE log; -- é"
    record_review(result("r1", [finding("f1", "kkk", summary=f"{odd} {secret}")]))
    record_events("shop", [decided("f1", reason=f"Rotated {secret} \udc80")])
    [(summary, reason)] = query("SELECT summary, reason FROM findings, decisions").rows
    assert summary.startswith(f"{odd} [MASKED:")
    assert reason.startswith("Rotated [MASKED:")
    assert query(f"FROM events WHERE contains(payload, '{secret}')").rows == []
    assert not any(secret.encode() in path.read_bytes() for path in home.rglob("*") if path.is_file())


FULL_DISK = """
import resource, signal, sys
from lensgate.adapters.store.record import record_review
from lensgate.domain.errors import StoreError
from lensgate.domain.stakeholder.result import LensRun, StakeholderResult
from tests.support.history import finding, result
signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
for run_id, limit in (("r2", int(sys.argv[1]) + 1000), ("r3", int(sys.argv[1]) + 10_000)):
    resource.setrlimit(resource.RLIMIT_FSIZE, (limit, resource.RLIM_INFINITY))
    try:
        print(*record_review(result(run_id, [finding("f1", "kkk")])))
    except StoreError as error:
        print("refused:", error)
"""


def test_a_full_disk_is_a_clear_error_and_leaves_no_damage(pytestconfig):
    """First the journal has no room, then only the database has none."""
    record_review(result("r1"))
    command = [sys.executable, "-c", FULL_DISK, str(journal.path_of("shop").stat().st_size)]
    done = subprocess.run(command, cwd=pytestconfig.rootpath, capture_output=True, text=True, check=True)
    assert done.stdout.startswith(f"refused: Could not write {journal.path_of('shop')}: File too large. Free some")
    assert "safe in the journal" in done.stdout.splitlines()[1]
    assert query("SELECT run_id, malformed_lines FROM reviews, as_of ORDER BY 1").rows == [("r1", 0), ("r3", 0)]


def test_a_write_that_cannot_be_synced_is_taken_back(monkeypatch):
    journal.append("shop", [decided("f1")])
    before = journal.path_of("shop").read_bytes()

    def no_space(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", no_space)
    with pytest.raises(StoreError, match="No space left"):
        journal.append("shop", [decided("f2")])
    assert journal.path_of("shop").read_bytes() == before


def test_an_event_from_a_newer_version_is_refused():
    journal.append("shop", [decided("f1")])
    add_bytes(json.dumps(decided("f2").model_dump() | {"schema_version": 2}).encode() + b"\n")
    for read in (lambda: decisions_for("shop"), lambda: journal.read("shop"), lambda: query("FROM events")):
        with pytest.raises(StoreError, match="Upgrade lensgate"):
            read()
    assert "Upgrade lensgate" in record_review(result("r1"))[0]


def test_the_latest_unrevoked_decisions_stand_whatever_their_order_in_the_journal():
    far_east = timezone(timedelta(hours=14))
    events = [
        decided("f1", "track", at=day(2)),
        decided("f1", "dismiss", at=(day(2) - timedelta(hours=1)).astimezone(far_east)),
        decided("f1", "defer", at=day(3), code="other"),
        revocation_event("shop", "r1", "f2", at=day(2)),
        decided("f2", at=day(1)),
        decided("f2", at=day(2), code="other"),
        decided("f3", at=day(1)),
        revocation_event("shop", "r1", "f3", at=day(2)),
        decided("f3", "defer", at=day(4), reason="Later", until=day(9).date()),
        decided("lens:claim:before-moving", at=day(1)),
        revocation_event("shop", "r1", "lens:claim:after-moving", at=day(2)),
    ]
    journal.append("shop", events)
    expected = [
        decision("f1", "track", at=day(2)),
        decision("f1", "defer", at=day(3), code="other"),
        decision("f3", "defer", at=day(4), reason="Later", until=day(9).date()),
    ]
    assert decisions_for("shop") == expected
    current = query("SELECT finding, decision FROM decisions WHERE standing = 'current' ORDER BY ts").rows
    assert current == [(each.finding, each.decision) for each in expected]
    assert decisions_for("unknown") == []


def test_the_index_spares_reading_and_heals_itself(home):
    padding = [make_event("vote", "shop", "r1", START, (str(n),), reasoning="word " * 2000) for n in range(120)]
    journal.append("shop", [decided("f1"), *padding])
    assert len(decisions_for("shop")) == 1
    path, whole = journal.path_of("shop"), journal.path_of("shop").read_bytes()

    path.write_bytes(whole.replace(b'"f1"', b'"f9"'))
    journal.append("shop", [decided("f2")])
    assert [each.finding for each in decisions_for("shop")] == ["f1", "f2"], "the indexed part was read again"
    index_path("shop").write_text("{ damaged")
    assert [each.finding for each in decisions_for("shop")] == ["f9", "f2"]
    path.write_bytes(whole.partition(b"\n")[2] * 2)
    assert decisions_for("shop") == []
    assert not (home / "events.duckdb").exists()


def test_the_actor_is_the_ci_user_then_git_then_the_system(repo, monkeypatch):
    monkeypatch.setenv("LOGNAME", "dev-1")
    assert current_actor(repo.path) == "dev-1"
    repo.git("config", "user.email", "dev-2@example.invalid")
    record_review(result("r1"), root=repo.path)
    assert query("SELECT actor FROM reviews").rows == [("dev-2@example.invalid",)]
    monkeypatch.setenv("GITLAB_USER_LOGIN", "dev-3")
    assert current_actor(repo.path) == "dev-3"


def test_a_stakeholder_lens_without_a_usable_result_leaves_its_own_event():
    statuses = {"a": "INSUFFICIENT_EVIDENCE", "b": "SAFETY_VALIDATION_FAILED", "c": "NO_MATERIAL_FINDINGS"}
    lenses = tuple(LensRun(lens=name, mandatory=False, status=status) for name, status in statuses.items())
    record_review(result("r1", calls=[], stakeholder=StakeholderResult(lenses=lenses, synthesis_error="Unknown id.")))
    assert query("SELECT type, lens FROM events WHERE type NOT IN ('lens_run', 'review') ORDER BY type").rows == [
        ("insufficient_evidence", "a"),
        ("malformed_output", "b"),
        ("synthesis", None),
    ]
