"""`lensgate lenses`: the registry, with no repository or key needed."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from lensgate.cli.console import emit, say
from lensgate.domain.errors import ConfigError

if TYPE_CHECKING:
    from lensgate.adapters.git.repository import Repository
    from lensgate.reports.lenses import LensEntry

app = typer.Typer(help="List, describe, create and validate lenses.", no_args_is_help=True)

Format = Annotated[Literal["text", "json"], typer.Option(help="What to print.")]
ListFormat = Annotated[Literal["text", "json", "markdown"], typer.Option(help="markdown is the full reference.")]
Repo = Annotated[Path | None, typer.Option(metavar="DIR", help="The repository whose own lenses count too.")]
ConfigDir = Annotated[Path | None, typer.Option(metavar="DIR", help="Read this folder in place of .lensgate/.")]

_HOW_TO_USE = {
    "voting": "It votes once you add `{}` to a profile's `lenses` in config.yaml.",
    "contract": "It judges once you add `{}` to `contract.lenses` in config.yaml.",
    "stakeholder": "Try it with `lensgate review --lens {} --lens-draft`. When it is ready, set `status: READY`.",
}


@app.command("list")
def list_lenses(format: ListFormat = "text", repo: Repo = None, config: ConfigDir = None) -> None:
    """List the lenses of all three panels."""
    from lensgate.reports.lenses import render_list

    # The reference page gets committed, so it must not depend on who generated it.
    emit(render_list(_entries(repo, config, shipped_only=format == "markdown"), format))


@app.command("describe")
def describe_lens(
    name: Annotated[str, typer.Argument(help="A lens's name or alias.")],
    format: Format = "text",
    repo: Repo = None,
    config: ConfigDir = None,
) -> None:
    """Show what a lens looks for, when to use it, and which models have passed its gate."""
    from lensgate.reports.lenses import find_lenses, render_descriptions

    emit(render_descriptions(find_lenses(_entries(repo, config), name), format))


@app.command("new")
def new_lens(
    name: Annotated[str, typer.Argument(help="Its name, which is also its file's.")],
    panel: Annotated[Literal["voting", "stakeholder", "contract"], typer.Option(help="The panel that it joins.")],
    repo: Annotated[Path | None, typer.Option(metavar="DIR", help="The repository.")] = None,
    config: Annotated[Path | None, typer.Option(metavar="DIR", help="Write there in place of .lensgate/.")] = None,
) -> None:
    """Write a valid lens to .lensgate/lenses/, for you to edit."""
    from lensgate.adapters.config.new_lens import write_lens
    from lensgate.adapters.git.repository import Repository
    from lensgate.reports.safe import plain

    start = repo or Path()
    found = Repository.find(start) if start.is_dir() else None
    emit(plain(f"Wrote {write_lens(name, panel, found, start, config)}"))
    say(f"Edit it, then check it with `lensgate lenses validate`.\n{_HOW_TO_USE[panel].format(name)}")
    if not found and not config:
        say("This is not a git repository, so commands read it only with `--config .lensgate`.")


@app.command()
def validate(format: Format = "text", repo: Repo = None, config: ConfigDir = None) -> None:
    """Check every lens, and the configuration as it is on disk. Exits 2 if there is a problem."""
    from lensgate.adapters.config.load import check_local
    from lensgate.reports.safe import inert_json, plain

    try:
        settings, notices = check_local(_repository(repo, config), config)
    except ConfigError as error:
        if format == "json":
            problems = [problem._asdict() for problem in error.problems]
            emit(inert_json({"schema_version": 1, "valid": False, "problems": problems}))
        raise
    if format == "json":
        report = {"schema_version": 1, "valid": True, "problems": [], "notices": notices, "sources": settings.sources}
        emit(inert_json(report))
        return
    for notice in notices:
        say(notice)
    emit(plain(f"The lenses and the configuration are valid. Read: {'; '.join(settings.sources)}."))


def _entries(repo: Path | None, config: Path | None, *, shipped_only: bool = False) -> "list[LensEntry]":
    from lensgate.adapters.config.load import load_lenses, load_local
    from lensgate.adapters.store.gates import read_records
    from lensgate.domain.evaluation.records import mark_changed_profiles
    from lensgate.reports.lenses import lens_entries

    repository = _repository(repo, config)
    library = load_lenses(repository, config)
    records, notices = read_records(shipped_only=shipped_only)
    if any(record.evaluation.subject.kind == "profile" for record in records):
        try:
            profiles = load_local(repository, config).profiles
        except ConfigError:
            profiles = {}
            notices.append(
                "No profile's record counts until the configuration is valid. Run `lensgate lenses validate`."
            )
        records = mark_changed_profiles(records, profiles)
    for notice in notices:
        say(f"notice: {notice}")
    return lens_entries(library, records)


def _repository(start: Path | None, config: Path | None) -> "Repository | None":
    from lensgate.adapters.git.repository import Repository

    found = Repository.find(start or Path())
    if not found and not config and ((start or Path()) / ".lensgate").is_dir():
        say("This is not a git repository, so its .lensgate/ is read only with `--config .lensgate`.")
    return found
