"""What each panel hands back beside its own result."""

from dataclasses import dataclass, field

from lensgate.domain.gaps import Gap
from lensgate.domain.result import CoverageStatus


@dataclass(frozen=True)
class Account:
    """A panel's account of what it did not get to."""

    gaps: tuple[Gap, ...] = ()
    read: dict[str, CoverageStatus] = field(default_factory=dict)
    """`reviewed` or `partial`, by path. A file that is absent was not read."""
    notices: tuple[str, ...] = ()
