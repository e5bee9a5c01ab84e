"""State for later runs, kept in an HTML comment on our comments' first line, since CI has no other storage."""

import re
from typing import ClassVar, Literal, NamedTuple, TypeVar

from pydantic import ValidationError

from lensgate.domain.base import Frozen, digest
from lensgate.domain.decision_rules import blocking_findings_by_code
from lensgate.domain.errors import ForgeError
from lensgate.domain.result import ReviewResult
from lensgate.domain.stakeholder.findings import LensFinding

_VERSION = 1
_MARKER = re.compile(r"<!-- lensgate:([a-z]+) v(\d{1,6}) (\{[^\n]*\}) -->(?=\r?\n|$)")

State = Literal["open", "fixed", "withdrawn", "gone"]
"""Only release 0.1.0 wrote `withdrawn`."""


class Marker(Frozen):
    kind: ClassVar[str]

    def above(self, text: str) -> str:
        # Such characters occur only within JSON strings, where an escape means the same.
        data = re.sub("[<>@]|(?<=-)-", lambda found: f"\\u{ord(found[0]):04x}", self.model_dump_json())
        return f"<!-- lensgate:{self.kind} v{_VERSION} {data} -->\n\n{text}"


class Sighting(NamedTuple):
    """The code that a finding's id referred to during a span of time, by the forge's clock."""

    name: str
    """A digest of the id: that of a stakeholder finding must not be published."""
    fingerprint: str
    profile: str
    """Both are empty for a stakeholder finding."""
    code_digest: str
    since: int
    until: int | None = None
    lens: str = ""
    alias: str = ""
    alike: int = 0
    """These three are set for a stakeholder finding that gates. See `aliases`."""
    claim: str = ""
    """A digest of a technical finding's claim. Release 0.1.0 recorded none."""

    def shown_at(self, moment: int) -> bool:
        # Clocks are read in whole seconds, so the second in which the code changed belongs to the older code.
        return self.since < moment <= (self.until or moment)


class SummaryMarker(Marker):
    kind = "summary"
    sightings: tuple[Sighting, ...] = ()
    record: str = ""
    """The request's memory. See `domain.forge.record`."""


class FindingMarker(Marker):
    kind = "finding"
    fingerprint: str
    profile: str
    file: str
    line: int
    code_digest: str
    state: State = "open"
    id: str = ""
    record: str = ""
    """The finding, for when the summary's record lacks it."""


M = TypeVar("M", bound=Marker)


def marker_of(body: str, shape: type[M]) -> M | None:
    """Parse the marker at the very start of a comment, if any. A quoted marker does not count."""
    found = _MARKER.match(body)
    if found is None or found[1] != shape.kind:
        return None
    if int(found[2]) > _VERSION:
        raise ForgeError("A newer lensgate has commented on this request.", "Upgrade lensgate.")
    try:
        return shape.model_validate_json(found[3])
    except ValidationError:
        return None


def below_marker(body: str) -> str:
    return body.partition("\n")[2].strip()


def task_marker(key: str) -> str:
    return f"<!-- lensgate:task v{_VERSION} {digest(key, length=32)} -->"


class Alias(NamedTuple):
    id: str
    finding: LensFinding


def aliases(result: ReviewResult) -> list[list[Alias]]:
    """Return public ids for the stakeholder findings that gate before any decision, grouped by lens and code."""
    groups = blocking_findings_by_code(result.stakeholder.findings if result.stakeholder else ())
    return [
        [Alias(digest("alias", lens, code, str(rank), length=10), finding) for rank, finding in enumerate(group)]
        for (lens, code), group in groups.items()
    ]
