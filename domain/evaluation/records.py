"""Find a lens's gate records, and tell which are stale."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from lensgate.domain.base import digest
from lensgate.domain.evaluation.result import Evaluation
from lensgate.domain.voting.profile import Profile

RecordSource = Literal["yours", "shipped"]


class GateRecord(NamedTuple):
    source: RecordSource
    evaluation: Evaluation
    profile_changed: bool = False

    def lens_changed(self, lens: str, version: str) -> bool:
        return self.evaluation.subject.lens_versions[lens] != version

    def is_stale(self, lens: str, version: str) -> bool:
        return self.profile_changed or self.lens_changed(lens, version)


def profile_version(profile: Profile) -> str:
    """Digest the profile without its models, which are recorded separately."""
    return digest(profile.model_dump_json(exclude={"models"}), length=12)


def mark_changed_profiles(records: Sequence[GateRecord], profiles: Mapping[str, Profile]) -> list[GateRecord]:
    """Mark the records whose profile has since changed or been removed."""
    versions = {name: profile_version(profile) for name, profile in profiles.items()}
    subjects = ((record, record.evaluation.subject) for record in records)
    return [
        record._replace(profile_changed=subject.kind == "profile" and versions.get(subject.name) != subject.version)
        for record, subject in subjects
    ]


def passing_evaluations(records: Sequence[GateRecord], lens: str, version: str) -> list[Evaluation]:
    """Return each model's newest current evaluation, if it passed. Custom corpora do not count: they can be easy."""
    current = (record.evaluation for record in records if not record.is_stale(lens, version))
    whole = (each for each in current if each.subject.builtin_corpus and each.subject.surrounding_tokens)
    newest = {each.subject.model: each for each in sorted(whole, key=lambda each: each.date.timestamp())}
    return [each for _, each in sorted(newest.items()) if each.verdict == "pass"]


def records_of(records: Sequence[GateRecord], panel: str, lens: str) -> list[GateRecord]:
    """Return a lens's records, newest first. A voting lens is measured as part of a profile."""
    kind = {"stakeholder": "lens", "voting": "profile"}.get(panel)
    subjects = ((record, record.evaluation.subject) for record in records)
    own = (record for record, subject in subjects if subject.kind == kind and lens in subject.lens_versions)
    return sorted(own, key=lambda record: record.evaluation.date.timestamp(), reverse=True)
