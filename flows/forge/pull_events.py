"""Fetching the events that CI kept as artifacts, each artifact once."""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from io import BytesIO
from pathlib import PurePosixPath
from zipfile import BadZipFile, ZipFile

from lensgate.adapters.forges.client import RequestRefused
from lensgate.adapters.forges.connect import forge_at
from lensgate.adapters.forges.forge import Artifact, Forge
from lensgate.adapters.forges.remotes import requests_remote
from lensgate.adapters.git.repository import Repository
from lensgate.adapters.store import journal
from lensgate.adapters.store.importing import Importer, importer, mark_pulled, pulled_artifacts
from lensgate.adapters.store.project import remote_slug
from lensgate.domain.errors import ForgeError, UsageError
from lensgate.domain.events import Event
from lensgate.domain.public_events import public_events

MAX_BYTES = 64 << 20
"""Of one artifact, packed or unpacked."""
_RIGHTS = {"github": "read access to Actions", "gitlab": "the Reporter role and the read_api scope"}


@dataclass
class Pulled:
    project: str
    events: int = 0
    artifacts: int = 0
    known: int = 0
    """Artifacts that an earlier pull fetched."""
    foreign: int = 0
    """Artifacts with our name that another workflow made."""
    expired: int = 0
    problems: list[str] = field(default_factory=list)


def pull_events(repo: Repository | None, since: datetime, workflow: str | None = None) -> Pulled:
    """Import the events of the project's artifacts since a time. What was fetched before an error stays."""
    if repo is None:
        raise UsageError("Events are pulled from a repository's forge, and this folder is in none.", "Use a clone.")
    site = requests_remote(repo).site
    forge = forge_at(site)
    # The name that a runner's own clone has, whatever this clone calls its remote.
    done = Pulled(remote_slug(f"{site.server}/{site.project}", repo.root))
    with importer() as into:
        try:
            _pull_all(forge, into, done, since, workflow)
        except ForgeError as error:
            denied = isinstance(error, RequestRefused) and error.status in (403, 404)
            done.problems.append(f"{error.message} The token needs {_RIGHTS[site.kind]}." if denied else str(error))
        done.events = into.counts["added"]
    return done


def _pull_all(forge: Forge, into: Importer, done: Pulled, since: datetime, workflow: str | None) -> None:
    known = pulled_artifacts(done.project)
    # Oldest first, as those expire first. A listing can repeat an item that moved to its next page.
    for artifact in sorted(set(forge.artifacts(since, workflow))):
        if artifact.id in known:
            done.known += 1
        elif artifact.expired:
            done.expired += 1
        elif not forge.made_by(artifact, workflow):
            done.foreign += 1
        else:
            _pull(forge, into, done, artifact)


def _pull(forge: Forge, into: Importer, done: Pulled, artifact: Artifact) -> None:
    try:
        _check_size(artifact.size)
        events = list(_events_in(forge.download(artifact), f"Artifact {artifact.id}"))
        if not events:
            raise ValueError(f"it has no {journal.NAME} with events")
    except RequestRefused as refusal:
        if refusal.status not in (404, 410):
            raise
        done.expired += 1
    except (BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        done.problems.append(f"Artifact {artifact.id} was not read: {error}. A shorter --since leaves it out.")
    else:
        # An artifact is not trusted: it may add to this project alone, and only what a review publishes.
        into.add(each.model_copy(update={"project": done.project}) for each in public_events(events))
        mark_pulled(done.project, artifact.id)
        done.artifacts += 1


def _events_in(archive: bytes, place: str) -> Iterator[Event]:
    with ZipFile(BytesIO(archive)) as zipped:
        members = [each for each in zipped.infolist() if PurePosixPath(each.filename).name == journal.NAME]
        _check_size(sum(each.file_size for each in members))
        for member in members:
            with zipped.open(member) as file:
                lines = file.read(member.file_size).splitlines()
            for line in filter(None, lines):
                if (event := journal.parse(line, place)) is None:
                    raise ValueError("it has a line that is not an event")
                yield event


def _check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise ValueError(f"it is over the limit of {MAX_BYTES >> 20} MiB")
