"""Query up-to-date data from DuckDB, even if the file is locked or damaged."""

import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import duckdb
from duckdb import DuckDBPyConnection as Connection

from lensgate.adapters.store import database
from lensgate.adapters.store.home import Busy, as_store_error, home, private_dir
from lensgate.domain.errors import UsageError

T = TypeVar("T")


class Rows(NamedTuple):
    columns: list[str]
    rows: list[tuple[Any, ...]]


def query(sql: str) -> Rows:
    """Run a user's read-only query, with no access to other files or the network."""

    def run(connection: Connection) -> Rows:
        connection.execute("SET enable_external_access = false; SET lock_configuration = true")
        try:
            kinds = [statement.type.name for statement in connection.extract_statements(sql)]
            # This is for a clear message: it is the read-only file that stops a write. A PIVOT is a MULTI.
            if kinds not in (["SELECT"], ["EXPLAIN"], ["MULTI"]):
                raise UsageError("`sql` runs one query that only reads.", "Give a single SELECT statement.")
            connection.execute(sql)
            return Rows([column[0] for column in connection.description], connection.fetchall())
        except duckdb.Error as error:
            if _is_corruption(error):
                raise
            raise UsageError(f"The query failed. {error}\n", "`lensgate sql 'SHOW TABLES'` lists the views.") from None

    return read(run)


def read(work: Callable[[Connection], T]) -> T:
    """Call `work` with a read-only connection. If it meets corruption, rebuild the file and call it again."""
    try:
        try:
            with _current_connection() as connection:
                return work(connection)
        except duckdb.Error as error:
            if not _is_corruption(error):
                raise
        database.rebuild()
        with _current_connection() as connection:
            return work(connection)
    except duckdb.Error as error:
        raise database.failure(database.database_path(), error) from error


def forget_copies() -> None:
    """Delete the private copies left by killed readers, which may hold events that have since been removed."""
    for folder in (home() / "scratch").glob("read-*"):
        shutil.rmtree(folder, ignore_errors=True)


def _is_corruption(error: duckdb.Error) -> bool:
    kinds = duckdb.IOException | duckdb.SerializationException | duckdb.FatalException | duckdb.InternalException
    return database.is_damage(error) and (isinstance(error, kinds) or str(error).startswith("Corrupt database file"))


@contextmanager
def _current_connection() -> Iterator[Connection]:
    parent = private_dir(home() / "scratch")
    with as_store_error(parent):
        folder = tempfile.TemporaryDirectory(prefix="read-", dir=parent, ignore_cleanup_errors=True)
    with folder as name:
        try:
            connection = _connect_shared(Path(name))
        except Busy:
            connection = _connect_to_copy(Path(name))
        with closing(connection):
            yield connection


def _connect_shared(scratch: Path) -> Connection:
    path = database.database_path()
    with database.exclusive(wait_s=2):
        # Whatever is wrong with the file, `update` either mends it or says what it is.
        with suppress(duckdb.Error):
            connection = database.connect(path, scratch, read_only=True)
            current = False
            try:
                if current := database.is_current(connection):
                    return connection
            finally:
                if not current:
                    connection.close()
        database.update(path, scratch)
        try:
            return database.connect(path, scratch, read_only=True)
        except duckdb.Error as error:
            raise database.failure(path, error) from error


def _connect_to_copy(scratch: Path) -> Connection:
    """Connect to an updated copy of a locked file, or to a new one if the file changed while being copied."""
    path = database.database_path()
    copy = scratch / path.name
    try:
        before = path.stat()
        shutil.copy(path, copy)
        after = path.stat()
        clean = (before.st_ino, before.st_mtime_ns, before.st_size) == (after.st_ino, after.st_mtime_ns, after.st_size)
    except OSError:
        clean = False
    if not clean:
        database.discard(copy)
    database.update(copy, scratch)
    return database.connect(copy, scratch, read_only=True)
