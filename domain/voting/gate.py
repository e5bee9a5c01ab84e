"""From a finding's votes to its severity, and to whether it blocks."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from lensgate.domain.result import ProfileRun
from lensgate.domain.voting.findings import Vote
from lensgate.domain.voting.profile import LEVELS, SEVERITIES, Level, Profile, Severity, Thresholds


def voted_severity(votes: Iterable[Vote]) -> Severity | None:
    """Return the median of the severities that the keep votes state."""
    return _median(vote.severity for vote in votes if vote.keep and vote.severity)


def _kept_at(votes: Iterable[Vote]) -> list[Severity]:
    """Return the keep votes' severities for gating. None counts as critical, so that omitting one excuses nothing."""
    return [vote.severity or "critical" for vote in votes if vote.keep]


def _median(severities: Iterable[Severity]) -> Severity | None:
    """Return the median, and of two the graver."""
    ranked = sorted(severities, key=SEVERITIES.index)
    return ranked[(len(ranked) - 1) // 2] if ranked else None


class Gate(NamedTuple):
    """A profile's rule for blocking."""

    policy: Thresholds
    fail_on: Level | Literal["none"]
    block_at: Severity | None

    @classmethod
    def of(cls, profile: Profile | ProfileRun) -> "Gate":
        return cls(profile.policy, profile.fail_on, profile.block_at)

    @property
    def level(self) -> Level | Literal["none"]:
        """The lowest confidence that blocks. `block_at` alone takes the highest that is on, so that it can block."""
        return self.policy.enabled[0] if self.block_at and self.fail_on == "none" else self.fail_on

    def at(self, block_at: Severity) -> "Gate":
        """Return the gate with this `block_at`. One that has only `fail_on` blocks at every severity, and stays so."""
        return self if self.fail_on != "none" and self.block_at is None else self._replace(block_at=block_at)

    def blocks(self, votes: Sequence[Vote]) -> bool:
        return self._blocks(_kept_at(votes))

    def blocks_at(self, level: Level | None, votes: Sequence[Vote]) -> bool:
        """Whether a carried finding blocks. It keeps its level, even if the panel has changed since its votes."""
        return self._reaches(level, _median(_kept_at(votes)) or "critical")

    def could_change(self, votes: Sequence[Vote]) -> bool:
        """Whether answers in place of the failed votes could have changed `blocks`."""
        keeps = _kept_at(votes)
        failed = sum(vote.keep is None for vote in votes)
        return any(self._blocks([*keeps, *[each] * failed]) != self._blocks(keeps) for each in SEVERITIES)

    def _blocks(self, keeps: Sequence[Severity]) -> bool:
        return self._reaches(self.policy.level(len(keeps)), _median(keeps))

    def _reaches(self, level: Level | None, severity: Severity | None) -> bool:
        if level is None or severity is None or self.level == "none":
            return False
        sure = LEVELS.index(level) <= LEVELS.index(self.level)
        return sure and SEVERITIES.index(severity) <= SEVERITIES.index(self.block_at or "minor")
