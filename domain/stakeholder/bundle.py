"""The evidence that a lens is shown in one request."""

import re
from datetime import datetime
from typing import Literal

from lensgate.domain.base import Frozen
from lensgate.domain.stakeholder.plan import Provenance
from lensgate.domain.stakeholder.result import Omission

MAX_BUNDLE_BYTES = 200 * 1024

EvidenceSource = Literal["artifact", "diff", "surrounding_code", "guidelines", "description"]
Shown = dict[str, dict[int, list[str]]]
"""The rows that a lens saw, by path and line. A removed line shares its number with the one in its place."""

_ROW = re.compile(r"(\d+) [-+ ] ")


class BundleItem(Frozen):
    name: str
    source: EvidenceSource
    path: str | None = None
    old_path: str | None = None
    content: str
    """With a path: a heading, then rows of `NUMBER SIGN TEXT`."""


class ManifestEntry(Frozen):
    name: str
    source: EvidenceSource | Literal["context"]
    path: str | None = None
    provenance: Provenance | None = None
    """None for the change itself and the code around it."""


class Bundle(Frozen):
    schema_version: Literal[1] = 1
    run_id: str
    lens: str
    created_at: datetime
    part: int = 1
    parts: int = 1
    manifest: tuple[ManifestEntry, ...] = ()
    context: dict[str, str] = {}
    required_missing: tuple[str, ...] = ()
    optional_missing: tuple[str, ...] = ()
    evidence: tuple[BundleItem, ...] = ()
    omissions: tuple[Omission, ...] = ()

    def shown(self) -> Shown:
        """Return the rows shown, parsed from the text that the lens gets. Where sources overlap, the diff wins."""
        shown: Shown = {}
        for item in sorted(self.evidence, key=lambda item: item.source != "diff"):
            if item.old_path:
                shown.setdefault(item.old_path, {})
            if item.path:
                rows: dict[int, list[str]] = {}
                for row in item.content.split("\n"):
                    if match := _ROW.match(row):
                        rows.setdefault(int(match[1]), []).append(row)
                shown[item.path] = rows | shown.get(item.path, {})
        return shown
