"""events.duckdb: a copy of the journals with typed columns, which can always be built again from them."""

import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection as Connection

from lensgate.adapters.store import journal, schema
from lensgate.adapters.store.home import Busy, as_store_error, home, locked, private_dir
from lensgate.adapters.store.schema import literal
from lensgate.domain.errors import StoreError
from lensgate.domain.events import SCHEMA_VERSION, newer_version_error, timestamp

# DuckDB has one exception type for all of these, so they are told apart by their messages.
_LOCKED_MESSAGES = ("Could not set lock", "used by another process", "already open in", "Unique file handle conflict")
_NOT_DAMAGE = ("No space left", "quota exceeded", "File too large", "Permission denied", "Read-only file system")


class _Outdated(Exception):
    """The file has an older layout, or holds lines that a journal no longer does."""


def database_path() -> Path:
    return home() / "events.duckdb"


@contextmanager
def exclusive(wait_s: float) -> Iterator[Path]:
    """Lock the database and yield an empty scratch folder. Relying on DuckDB's own lock can lose rows."""
    with locked("database", wait_s):
        scratch = home() / "scratch" / "database"
        shutil.rmtree(scratch, ignore_errors=True)
        try:
            yield private_dir(scratch)
        finally:
            shutil.rmtree(scratch, ignore_errors=True)


def catch_up(budget: int) -> bool:
    """Ingest up to about `budget` bytes, without waiting for the lock. Return whether that was all."""
    with exclusive(wait_s=0) as scratch:
        return update(database_path(), scratch, budget)


def rebuild() -> None:
    """Build the database in a new file, as deleted rows would remain in the old file's free blocks."""
    with exclusive(wait_s=600) as scratch:
        discard(database_path())
        update(database_path(), scratch)


def discard(path: Path) -> None:
    with as_store_error(path):
        for each in (*path.parent.glob(f"{path.name}*.wal*"), path):
            each.unlink(missing_ok=True)


def update(path: Path, scratch: Path, budget: float = float("inf")) -> bool:
    """Bring the file up to date, starting it again if it is damaged. Raises `Busy` if someone has it open."""
    try:
        return _update(path, scratch, budget)
    except _Outdated:
        pass
    except duckdb.Error as error:
        if not is_damage(error):
            raise failure(path, error) from error
    discard(path)
    try:
        return _update(path, scratch, budget)
    except _Outdated:
        raise Busy("A journal was rewritten while it was being read.", "Try again.") from None
    except duckdb.Error as error:
        raise failure(path, error) from error


def is_damage(error: duckdb.Error) -> bool:
    other_cause = any(words in str(error) for words in (*_LOCKED_MESSAGES, *_NOT_DAMAGE))
    return not other_cause and not isinstance(error, duckdb.OutOfMemoryException | duckdb.InterruptException)


def failure(path: Path, error: duckdb.Error) -> StoreError:
    if any(words in str(error) for words in _LOCKED_MESSAGES):
        return Busy(f"Another program has {path} open.")
    return StoreError(
        f"Could not use {path}: {str(error).splitlines()[0]}",
        "Free some space or fix the permissions, then run `lensgate events rebuild`.",
    )


def connect(path: Path, scratch: Path, *, read_only: bool) -> Connection:
    """Open a connection with the file attached as `store`, the default catalog."""
    connection = duckdb.connect(
        config={
            "storage_compatibility_version": "v1.0.0",
            "autoinstall_known_extensions": False,
            "autoload_known_extensions": False,
            "python_enable_replacements": False,
            "checkpoint_threshold": "64MiB",
            "temp_directory": str(scratch / "spill"),
        }
    )
    if not read_only:
        # Left to itself, a rebuild would keep all that it has written in memory.
        connection.execute("SET threads = 2; SET memory_limit = '600MiB'")
    options = "TYPE duckdb, READ_ONLY" if read_only else "TYPE duckdb"
    try:
        connection.execute(f"SET enable_progress_bar = false; ATTACH {literal(path)} AS store ({options})")
        connection.execute("USE store")
    except duckdb.Error:
        connection.close()
        raise
    return connection


def is_current(connection: Connection) -> bool:
    try:
        known = _positions(connection)
    except _Outdated:
        return False
    for project, position in known.items():
        with journal.opened(project) as file:
            if not journal.holds(file, position) or journal.whole_lines(file, position.offset, 0):
                return False
    return True


def _positions(connection: Connection) -> dict[str, journal.Position]:
    """Return how far the database has read each existing journal."""
    layout = connection.execute("SELECT version, digest FROM internal.layout").fetchall()
    if any(version > schema.VERSION for version, _ in layout):
        raise newer_version_error(database_path())
    rows = connection.execute("SELECT project, bytes, mark FROM internal.positions").fetchall()
    known = {project: journal.Position(offset, mark) for project, offset, mark in rows}
    projects = journal.projects()
    if layout != [(schema.VERSION, schema.layout_digest())] or known.keys() - projects:
        raise _Outdated
    return {project: known.get(project, journal.Position()) for project in projects}


def _update(path: Path, scratch: Path, budget: float) -> bool:
    is_new = not path.exists()
    with closing(connect(path, scratch, read_only=False)) as connection:
        _keep_private(path)
        if is_new:
            layout = f"INSERT INTO internal.layout VALUES ({schema.VERSION}, {literal(schema.layout_digest())})"
            connection.execute(f"BEGIN; {schema.tables()} {schema.views()} {layout}; COMMIT")
        for project, position in _positions(connection).items():
            with journal.opened(project) as file:
                if not journal.holds(file, position):
                    raise _Outdated
                while data := journal.whole_lines(file, position.offset, int(max(0, min(budget, journal.CHUNK_BYTES)))):
                    if budget <= 0:
                        return False
                    budget -= len(data)
                    position = journal.position_at(file, position.offset + len(data))
                    _keep_private(path)
                    _ingest(connection, scratch, project, data, position)
    return True


def _keep_private(path: Path) -> None:
    """Make the file and its log owner-only. DuckDB creates a world-readable log, but keeps an existing one's mode."""
    with as_store_error(path):
        path.chmod(0o600)
        path.with_name(f"{path.name}.wal").touch(0o600)


def _ingest(connection: Connection, scratch: Path, project: str, data: bytes, position: journal.Position) -> None:
    """Insert the rows and the new position in one transaction, so that lost rows are read again."""
    lines = scratch / "lines.jsonl"
    with as_store_error(lines), open(lines, "wb", opener=journal.private_opener) as file:
        file.write(data)
    connection.execute(schema.stage(lines, longest=len(data)))
    summary = connection.execute("SELECT count_if(NOT valid), max(schema_version) FROM staged")
    [(malformed, version)] = summary.fetchall()
    if (version or 0) > SCHEMA_VERSION:
        raise newer_version_error(journal.path_of(project))
    own = f"FROM internal.positions WHERE project = {literal(project)}"
    connection.execute(f"""
        BEGIN;
        {schema.insert_staged()};
        INSERT INTO internal.positions SELECT {literal(project)}, {position.offset}, {literal(position.mark)},
            coalesce(max(malformed), 0) + {malformed or 0}, {literal(timestamp(datetime.now(UTC)))} {own};
        DELETE {own} AND bytes < {position.offset};
        COMMIT
    """)
