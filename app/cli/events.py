"""`lensgate events`: maintenance of the journals and the database."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from lensgate.cli.console import emit, interactive, say
from lensgate.domain.errors import UsageError

app = typer.Typer(help="Pull, import, prune, purge or rebuild the recorded events.", no_args_is_help=True)

Project = Annotated[str | None, Option(metavar="SLUG", help="By default, the project of this repository.")]


@app.command()
def prune(
    project: Project = None,
    every: Annotated[bool, Option("--all", help="Every project, each by its own setting.")] = False,
    days: Annotated[int | None, Option(metavar="N", help="Keep this many days, whatever the settings say.")] = None,
) -> None:
    """Remove events older than `lens_events_retention_days`. Decisions still in force stay."""
    from lensgate.adapters.config.load import load_local
    from lensgate.adapters.git.repository import Repository
    from lensgate.adapters.store.project import project_slug
    from lensgate.adapters.store.pruning import prune_events

    if every and project:
        raise UsageError("--all and --project exclude each other.", "Give one of them.")
    repo = Repository.find(Path.cwd())
    chosen = None if every else resolve_project(project or ".")
    # A repository's setting is for its own journal, and must never shorten another's.
    is_here = chosen == project_slug(repo)
    own_settings = days is None and not is_here
    if days is None:
        days = load_local(repo if is_here else None).lens_events_retention_days
    done = prune_events(days, datetime.now(UTC), project=chosen, own_settings=own_settings)
    emit(
        f"Removed {done.removed:,} event(s) from {chosen or 'all projects'}. Kept {done.kept:,}, among them "
        f"{done.decisions:,} older decision(s) still in force, and {done.malformed:,} malformed line(s)."
    )


@app.command()
def purge(
    project: Project = None,
    cache: Annotated[bool, Option("--cache", help="Also empty the answer cache, which all projects share.")] = False,
    yes: Annotated[bool, Option("--yes", help="Confirm, without being asked.")] = False,
) -> None:
    """Delete a project's events, decisions and runs, for good."""
    from lensgate.adapters.store import pruning
    from lensgate.adapters.store.answers import prune_cache

    chosen = resolve_project(project or ".")
    if not yes:
        warning = f"This deletes every event, local decision and run of {chosen}, for good."
        if not interactive():
            raise UsageError(warning, "Add --yes to confirm.")
        if typer.prompt(f"{warning}\nType the project's name to confirm", err=True).strip() != chosen:
            raise UsageError("That is not the project's name, so nothing was deleted.")
    done = pruning.purge(chosen)
    emit(f"Deleted {done.lines:,} journal line(s) and {done.runs:,} run(s) of {chosen}.")
    if cache:
        emit(f"Deleted {prune_cache(datetime.now(UTC)):,} cached answer(s), of all projects.")
    else:
        emit("The answer cache is shared by all projects, so it stays, and may quote this one. --cache empties it.")


@app.command()
def rebuild() -> None:
    """Build events.duckdb again from the journals."""
    from lensgate.adapters.store import database, reading

    database.rebuild()
    totals = "SELECT coalesce(sum(events), 0), count(*), coalesce(sum(malformed_lines), 0) FROM as_of"
    [(events, projects, malformed)] = reading.query(totals).rows
    emit(
        f"Rebuilt {database.database_path()} with {events:,} event(s) of {projects:,} project(s). "
        f"Passed over {malformed:,} malformed line(s)."
    )


@app.command("import")
def import_(paths: Annotated[list[Path], Argument(help="Journals, or folders that hold some.")]) -> None:
    """Merge journals from CI or other workers. Events that are already here are passed over."""
    from lensgate.adapters.store.importing import import_journals

    done = import_journals(paths)
    emit(
        f"Imported {done.added:,} event(s), among them {done.decisions:,} decision(s). "
        f"Passed over {done.known:,} already here and {done.malformed:,} malformed line(s)."
    )


@app.command()
def pull(
    repo: Annotated[Path, Option(metavar="DIR", help="A folder of the clone.")] = Path(),
    since: Annotated[str, Option(metavar="AGE", help="How far back to look.")] = "90d",
    workflow: Annotated[
        str | None, Option(metavar="NAME", help="Your own workflow's file on GitHub, or job on GitLab.")
    ] = None,
) -> None:
    """Fetch the events that CI kept as artifacts on GitHub or GitLab, once each. Takes no decisions from them."""
    from lensgate.adapters.git.repository import Repository
    from lensgate.domain.ages import parse_age
    from lensgate.flows.forge.pull_events import pull_events

    if (age := parse_age(since)) is None or age.days > 36_500:
        raise UsageError(f"--since takes an age, and got {since!r}.", "Write it as 12h, 7d or 4w.")
    done = pull_events(Repository.find(repo), datetime.now(UTC) - age, workflow)
    emit(
        f"Pulled {done.events:,} event(s) from {done.artifacts:,} artifact(s) into {done.project}. Passed over "
        f"{done.known:,} pulled before, {done.expired:,} expired and {done.foreign:,} of other workflows."
    )
    for problem in done.problems:
        say(f"error: {problem}")
    if done.problems:
        raise typer.Exit(3)
    if not (done.artifacts or done.known):
        say(
            f"notice: No review of the last {since} left its events. The pipeline must keep them, as the one from "
            "`lensgate init --ci` does. If it has another name, give that with --workflow."
        )


def resolve_project(name: str) -> str:
    """Resolve a project's name; `.` is this repository's. Refuse an unknown one, or a typo would look like no data."""
    from lensgate.adapters.git.repository import Repository
    from lensgate.adapters.store import journal
    from lensgate.adapters.store.project import NO_REPOSITORY, project_slug
    from lensgate.adapters.store.pruning import run_folders

    known = journal.projects()
    if name == ".":
        name = project_slug(Repository.find(Path.cwd()))
        if name != NO_REPOSITORY:
            return name
    if name in known or run_folders(name):
        return name
    problem = "This folder is in no repository." if name == NO_REPOSITORY else f"No project is called {name!r}."
    raise UsageError(problem, f"Give --project one of: {', '.join(known)}." if known else "Nothing is recorded yet.")
