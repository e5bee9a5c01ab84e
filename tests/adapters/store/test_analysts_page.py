"""docs/analysts.md is run and checked against the database."""

import json
import os
import re
import subprocess
import sys
from datetime import date
from pathlib import Path

import pytest

from lensgate.adapters.store.database import database_path
from lensgate.adapters.store.reading import query, read
from lensgate.adapters.store.record import record_review
from tests.support.history import finding, record_known_history, result

PAGE = (Path(__file__).parents[3] / "docs" / "analysts.md").read_text(encoding="utf-8")
QUERIES = re.findall(r"```sql\n(.*?)```", PAGE, re.DOTALL)
VIEWS = dict(re.findall(r"^### `(\w+)`\n(.*?)(?=^##)", PAGE, re.DOTALL | re.MULTILINE))
OLD_DUCKDB = os.environ.get("LENSGATE_TEST_OLD_DUCKDB")

ANSWERS = [
    [
        ("security", "defenses", 12, 3, 4, 0.12),
        ("security", "impact", 12, 2, 5, 0.12),
        ("security", "reachability", 12, 2, 5, 0.12),
    ],
    [
        ("security", "defenses", 1, 3, 0.33),
        ("security", "finder", 1, 3, 0.33),
        ("security", "reachability", 1, 3, 0.33),
        ("security", "impact", 0, 2, 0),
    ],
    [(date(2026, 4, 3), "admin", 7, "dev-1", "insider-abuse", "Hotfix for the outage")],
    [("security", 3, 12, 1.99)],
    [("discarded", 1, 1), ("high", 2, 2), ("medium", 2, 1)],
    [("shop", "f7", "app/db.py", "defenses, impact")],
    [
        ("2026-03", "anthropic/large", 0.56, 39, 19),
        ("2026-04", "anthropic/large", 0.05, 1, 0),
        ("2026-04", "openai/small", None, 1, 0),
    ],
    [("anthropic/large", 40, 1, "transient"), ("openai/small", 1, 0, None)],
    [("shop", "f2", "dev-1", "Internal only", date(2026, 9, 1))],
    [("privileged_role_model", "insider-abuse", 1)],
]


def test_the_ten_queries_give_the_right_answers():
    record_known_history()
    assert len(QUERIES) == 10
    assert [query(sql).rows for sql in QUERIES] == ANSWERS


def test_the_documented_views_and_columns_are_the_real_ones():
    def columns(text):
        return {name for cell in re.findall(r"^\| (`.*?) \|", text, re.MULTILINE) for name in re.findall(r"\w+", cell)}

    shared = columns(PAGE[: PAGE.index("### `")])
    documented = {view: columns(text) | shared for view, text in list(VIEWS.items())[:-3]}
    documented |= {view: columns(text) for view, text in list(VIEWS.items())[-3:]}

    def described(connection):
        views = [name for (name,) in connection.execute("SHOW TABLES").fetchall()]
        return {view: {row[0] for row in connection.execute(f"DESCRIBE {view}").fetchall()} for view in views}

    assert read(described) == documented
    assert len(documented) == 11


OLD_CLIENT = """
import json, sys, duckdb
assert duckdb.__version__.startswith("1.0."), duckdb.__version__
connection = duckdb.connect(sys.argv[1], read_only=True, config={"autoload_known_extensions": False})
print(json.dumps([connection.execute(sql).fetchall() for sql in json.load(sys.stdin)], default=str))
"""


@pytest.mark.skipif(not OLD_DUCKDB, reason="LENSGATE_TEST_OLD_DUCKDB names no folder that holds duckdb 1.0")
def test_a_duckdb_1_0_client_gets_the_same_answers():
    record_known_history()
    for number in range(2):
        assert record_review(result(f"later-{number}", [finding("f1", "kkr")])) == []
    queries = [*QUERIES, *(f"SELECT * FROM {view} ORDER BY ALL" for view in VIEWS)]
    ours = json.dumps([query(sql).rows for sql in queries], default=str)
    theirs = subprocess.run(
        [sys.executable, "-c", OLD_CLIENT, database_path()],
        input=json.dumps(queries),
        env=os.environ | {"PYTHONPATH": OLD_DUCKDB},
        capture_output=True,
        text=True,
        check=False,
    )
    assert theirs.returncode == 0, theirs.stderr

    def rounded(text):
        return json.loads(text, parse_float=lambda number: round(float(number), 9))

    assert rounded(theirs.stdout) == rounded(ours)
