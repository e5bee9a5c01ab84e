import os
import stat
import subprocess
import sys

import duckdb
import pytest

from lensgate.adapters.store import database, journal, record
from lensgate.adapters.store.database import database_path
from lensgate.adapters.store.pruning import maintenance_lock
from lensgate.adapters.store.reading import query
from lensgate.adapters.store.record import record_review
from lensgate.adapters.store.statistics import statistics
from lensgate.domain.errors import StoreError, UsageError
from lensgate.domain.review_events import review_events
from lensgate.domain.statistics import Filters
from tests.support.analyst import analyst
from tests.support.history import finding, result


def in_file(sql="SELECT run_id FROM reviews ORDER BY 1"):
    with duckdb.connect(database_path()) as connection:
        return [row[0] for row in connection.execute(sql).fetchall()]


@pytest.mark.parametrize("read_only", [True, False])
def test_an_analyst_stops_neither_a_review_nor_a_current_answer(read_only, home):
    record_review(result("r1"))
    with analyst(read_only=read_only):
        [notice] = record_review(result("r2"))
        assert "Another program has" in notice
        assert query("SELECT count(*) FROM reviews").rows == [(2,)]
        assert statistics(Filters(project="shop")).reviews == {"pass": 2}
    assert in_file() == ["r1"]
    assert record_review(result("r3")) == []
    assert in_file() == ["r1", "r2", "r3"]
    assert list((home / "scratch").iterdir()) == []


def test_an_analyst_in_the_same_process_loses_nothing():
    record_review(result("r1"))
    with duckdb.connect(database_path()):
        assert "Another program has" in record_review(result("r2"))[0]
    assert query("SELECT count(*) FROM reviews").rows == [(2,)]


def test_a_review_does_not_wait_for_upkeep():
    with maintenance_lock(), database.exclusive(wait_s=0):
        record_review(result("r1"))
    assert query("SELECT run_id FROM reviews").rows == [("r1",)]


def test_a_review_takes_on_only_part_of_a_backlog(monkeypatch):
    monkeypatch.setattr(record, "_SPARE_BYTES", 5000)
    for number in range(20):
        journal.append("shop", review_events(result(f"old-{number}"), "dev-1"))
    assert "backlog" in record_review(result("new"))[0]
    assert 0 < len(in_file()) < 20
    assert query("SELECT count(*) FROM reviews").rows == [(21,)]


def spoil_blocks(data):
    return data[:12288] + bytes(byte ^ 0xFF if index % 999 == 0 else byte for index, byte in enumerate(data[12288:]))


@pytest.mark.parametrize("damage", [lambda _: b"", lambda _: b"text" * 9000, lambda data: data[:20_000], spoil_blocks])
def test_a_damaged_database_is_rebuilt(damage):
    record_review(result("r1"))
    database_path().write_bytes(damage(database_path().read_bytes()))
    assert record_review(result("r2")) == []
    assert in_file() == ["r1", "r2"]
    database_path().write_bytes(damage(database_path().read_bytes()))
    assert statistics(Filters()).reviews == {"pass": 2}


def test_damage_that_only_a_query_meets_is_mended_too():
    found = [finding(f"f{n}", "kkk", summary=os.urandom(6000).hex(" ")) for n in range(20)]
    record_review(result("r1", found))
    data = bytearray(database_path().read_bytes())
    start = data.index(found[9].summary[6000:6040].encode())
    data[start : start + 40] = bytes(40)
    database_path().write_bytes(data)
    everything = "SELECT count(*) FROM events, findings WHERE contains(payload, summary)"
    with pytest.raises(duckdb.Error):
        in_file(everything)
    assert query(everything).rows == [(20,)]


def test_an_older_layout_is_rebuilt_and_a_newer_one_refused():
    record_review(result("r1"))
    in_file("UPDATE internal.layout SET version = 0; DROP VIEW votes")
    assert query("FROM votes").rows == []
    in_file("UPDATE internal.layout SET version = 99")
    with pytest.raises(StoreError, match="Upgrade lensgate"):
        query("FROM votes")
    assert "Upgrade lensgate" in record_review(result("r2"))[0]
    database.rebuild()
    assert in_file() == ["r1", "r2"]


def test_a_journal_replaced_by_hand_is_noticed():
    record_review(result("r1"))
    journal.path_of("shop").unlink()
    record_review(result("r2", [finding("f1", "kkk")]))
    assert in_file() == ["r2"]


def test_every_file_is_private_even_the_log_in_mid_write(home, monkeypatch):
    modes, ingest = {}, database._ingest

    def watched(*args):
        ingest(*args)
        modes.update({path.name: (path.is_dir(), stat.S_IMODE(path.stat().st_mode)) for path in home.rglob("*")})
        assert (home / "events.duckdb.wal").stat().st_size

    monkeypatch.setattr(database, "_ingest", watched)
    before = os.umask(0)
    try:
        record_review(result("r1"), retention_days=30)
        record_review(result("r2"))
    finally:
        os.umask(before)
    assert modes.keys() >= {"events.duckdb", "events.duckdb.wal", "lens-events.jsonl", "database.lock"}
    assert set(modes.values()) == {(True, 0o700), (False, 0o600)}


def test_sql_only_reads_and_only_the_store(tmp_path):
    record_review(result("r1"))
    (tmp_path / "other.csv").write_text("a\n1\n")
    for sql in (
        "",
        "DELETE FROM internal.log",
        "CREATE TABLE mine AS SELECT 1; SELECT 1",
        "EXPLAIN ANALYZE DELETE FROM internal.log",
        "SELECT 1; SELECT 2",
        "SET enable_external_access = true",
        f"COPY reviews TO '{tmp_path}/out.csv'",
        f"FROM read_csv('{tmp_path}/other.csv')",
        "SELECT nothing FROM reviews",
        "SELECT error('Could not set lock')",
    ):
        with pytest.raises(UsageError):
            query(sql)
    assert not (tmp_path / "out.csv").exists()
    assert query("PIVOT (SELECT outcome FROM reviews) ON outcome") == (["pass"], [(1,)])


def test_a_home_with_awkward_characters(tmp_path, monkeypatch):
    monkeypatch.setenv("LENSGATE_HOME", str(tmp_path / "it's [a] café*" / "k=v"))
    assert record_review(result("r1")) == []
    assert query("SELECT run_id FROM reviews").rows == [("r1",)]


LIGHT = """
import sys
class Watch:
    def find_spec(self, name, *_):
        if name in ("pandas", "numpy", "pyarrow"):
            print(name)
sys.meta_path.insert(0, Watch())
from lensgate.adapters.store.record import record_review
from tests.support.history import result
assert record_review(result("r1")) == []
"""


def test_recording_does_not_even_try_to_import_pandas(pytestconfig):
    assert subprocess.check_output([sys.executable, "-c", LIGHT], cwd=pytestconfig.rootpath) == b""
