"""The forge interface, and reading our summary comments. Every method blocks, and may raise ForgeError."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime, timedelta
from functools import cached_property, wraps
from typing import Any, ClassVar, NamedTuple, ParamSpec, TypeVar

from lensgate.adapters.forges.client import Client
from lensgate.adapters.forges.site import Site
from lensgate.domain.errors import ForgeError
from lensgate.domain.forge.markers import Sighting, SummaryMarker, marker_of, task_marker
from lensgate.domain.forge.request import Account, Comment, LineComment, PullRequest

P = ParamSpec("P")
T = TypeVar("T")

_CHECKLIST = "<!-- lensgate:checklist v1 {} -->\n\n### Tasks from lensgate\n"


class Artifact(NamedTuple):
    """An archive that a CI job kept."""

    id: int
    run: int
    """The workflow run or the job that made it."""
    size: int
    expired: bool = False


def checks_response(method: Callable[P, T]) -> Callable[P, T]:
    """Decorate a method so that a response of the wrong shape raises ForgeError."""

    @wraps(method)
    def read(*args: P.args, **kwargs: P.kwargs) -> T:
        try:
            return method(*args, **kwargs)
        except (LookupError, TypeError, ValueError, AttributeError):
            raise ForgeError("The forge's answer does not follow its API.", "Check the API's address.") from None

    return read


class Forge(ABC):
    comment_limit: ClassVar[int]
    """In characters."""
    headers: ClassVar[dict[str, str]] = {}
    write_interval_s: ClassVar[float] = 0
    has_reviews: ClassVar[bool] = False
    """Whether one write can post several line comments."""
    relative_suggestions: ClassVar[bool] = False
    """See `Span.relative`."""

    def __init__(self, site: Site, token: str) -> None:
        self.site = site
        self.client = Client(site.api, token, self.headers, self.write_interval_s)

    @cached_property
    def me(self) -> Account:
        """Return the account that the token acts as."""
        return self._identify()

    @property
    def now(self) -> datetime:
        return self.client.now

    @abstractmethod
    def request(self, number: int) -> PullRequest: ...

    @abstractmethod
    def open_requests(self) -> list[PullRequest]: ...

    @abstractmethod
    def comments(self, number: int) -> list[Comment]:
        """Return the conversation's comments and the line comments, oldest first."""

    @abstractmethod
    def last_editor(self, comment: Comment) -> int | None:
        """Return the last editor's account id, or None if unedited. Maintainers can edit others' comments."""

    @abstractmethod
    def can_write(self, account: Account) -> bool: ...

    @abstractmethod
    def is_bot(self, account: Account) -> bool: ...

    @abstractmethod
    def comment(self, number: int, body: str) -> Comment: ...

    @abstractmethod
    def comment_on_lines(self, number: int, head: str, comments: Sequence[LineComment]) -> None:
        """Post all of the comments or none. Give only one, unless the forge `has_reviews`."""

    @abstractmethod
    def mark(self, number: int, head: str) -> None:
        """Leave a sign of our review that the request's author cannot remove, as they can a comment."""

    @abstractmethod
    def is_marked(self, number: int) -> bool: ...

    @abstractmethod
    def edit(self, number: int, comment: Comment, body: str) -> None: ...

    @abstractmethod
    def delete(self, number: int, comment: Comment) -> None: ...

    @abstractmethod
    def artifacts(self, since: datetime, workflow: str | None) -> list[Artifact]:
        """Return the artifacts that may hold a review's events. `workflow` is None for the one that `init` wrote."""

    @abstractmethod
    def made_by(self, artifact: Artifact, workflow: str | None) -> bool:
        """Return whether that workflow made a listed artifact. Any other can give its own the same name."""

    @abstractmethod
    def download(self, artifact: Artifact) -> bytes:
        """Return the artifact as a zip archive."""

    @checks_response
    def create_issue(self, title: str, body: str, key: str) -> str:
        """Return the URL of this key's issue, open or closed, creating it if needed. `body` must be safe Markdown."""
        marker = task_marker(key)
        known = next((url for text, url in self._own_issues() if text.startswith(marker)), None)
        return known or self._open_issue(" ".join(title.split())[:255], f"{marker}\n\n{body}")

    def add_checklist_item(self, number: int, text: str, key: str) -> str:
        """Add this key's item to our checklist comment once, and return its URL. `text` must be safe Markdown."""
        marker, start = task_marker(key), _CHECKLIST.partition("\n")[0]
        lists = [each for each in self.comments(number) if each.author.id == self.me.id and each.body.startswith(start)]
        if known := next((each for each in lists if marker in each.body), None):
            return known.url
        item = f"\n- [ ] {' '.join(text.split())} {marker}"
        if not lists or len(lists[-1].body) + len(item) > self.comment_limit:
            return self.comment(number, _CHECKLIST + item).url
        self.edit(number, lists[-1], lists[-1].body.rstrip() + item)
        return lists[-1].url

    @abstractmethod
    def _identify(self) -> Account: ...

    @abstractmethod
    def _own_issues(self) -> Iterator[tuple[str, str]]:
        """Yield the body and URL of each issue that we opened."""

    @abstractmethod
    def _open_issue(self, title: str, body: str) -> str: ...


def created_since(rows: Iterable[Any], since: datetime) -> Iterator[Any]:
    """Yield a listing's recent rows, and read no further. It is by falling id, which follows time only roughly."""
    for row in rows:
        age = since - datetime.fromisoformat(row["created_at"]) if row["created_at"] else timedelta()
        if age > timedelta(days=1):
            return
        if age <= timedelta():
            yield row


def own_summaries(forge: Forge, comments: Iterable[Comment]) -> list[Comment]:
    """Return our summary comments, oldest first. There is at most one, unless two first runs raced."""
    ours = (each for each in comments if not each.on_line and each.author.id == forge.me.id)
    return [each for each in ours if marker_of(each.body, SummaryMarker)]


def recorded_sightings(forge: Forge, summaries: list[Comment]) -> tuple[Sighting, ...]:
    """Return the summary's sightings, or none if another account edited it: it could tie an old accept to new code."""
    if not summaries or forge.last_editor(summaries[0]) not in (None, forge.me.id):
        return ()
    marker = marker_of(summaries[0].body, SummaryMarker)
    return marker.sightings if marker else ()
