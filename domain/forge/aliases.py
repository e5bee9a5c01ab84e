"""Ids that a request may show for stakeholder findings. Nothing that a model wrote goes into one."""

from typing import NamedTuple

from lensgate.domain.base import digest
from lensgate.domain.clearing import gating_alike
from lensgate.domain.result import ReviewResult
from lensgate.domain.stakeholder.findings import LensFinding


class Alias(NamedTuple):
    id: str
    finding: LensFinding


def aliases(result: ReviewResult) -> list[list[Alias]]:
    """Of the findings that gate, or would but for a decision. Those of one lens on the same code are alike: a group."""
    groups = gating_alike(result.stakeholder.findings if result.stakeholder else ())
    return [
        [Alias(digest("alias", lens, code, str(rank), length=10), finding) for rank, finding in enumerate(group)]
        for (lens, code), group in groups.items()
    ]
