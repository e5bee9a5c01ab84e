"""Someone with events.duckdb open in another program."""

import subprocess
import sys
from contextlib import contextmanager

from lensgate.adapters.store.database import database_path

HOLD = """
import sys, duckdb
connection = duckdb.connect(sys.argv[1], read_only=sys.argv[2] == "True")
print(connection.execute("SELECT count(*) FROM reviews").fetchone()[0], flush=True)
sys.stdin.read()
"""


@contextmanager
def analyst(*, read_only):
    command = [sys.executable, "-c", HOLD, database_path(), str(read_only)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdout.readline(), "the analyst could not open the file"
        yield
