"""Which gate records speak for a lens, and whether they still do."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from lensgate.domain.evaluation.result import Evaluation

Source = Literal["yours", "shipped"]


class GateRecord(NamedTuple):
    source: Source
    evaluation: Evaluation

    def is_stale(self, lens: str, version: str) -> bool:
        return self.evaluation.subject.lens_versions[lens] != version


def records_of(records: Sequence[GateRecord], panel: str, lens: str) -> list[GateRecord]:
    """Newest first. A voting lens is measured as part of a profile."""
    kind = {"stakeholder": "lens", "voting": "profile"}.get(panel)
    subjects = ((record, record.evaluation.subject) for record in records)
    own = (record for record, subject in subjects if subject.kind == kind and lens in subject.lens_versions)
    return sorted(own, key=lambda record: record.evaluation.date.timestamp(), reverse=True)
