"""A run's pinned inputs, so that a retry sends exactly the same requests."""

from datetime import datetime
from typing import Literal

from pydantic import Field

from lensgate.domain.base import Frozen
from lensgate.domain.calls import ModelEndpoint
from lensgate.domain.change import Change
from lensgate.domain.contract.terms import Contract
from lensgate.domain.decisions import Decision
from lensgate.domain.house_rules import HouseRules
from lensgate.domain.settings import Config
from lensgate.domain.stakeholder.plan import StakeholderPlan
from lensgate.domain.voting.findings import Candidate
from lensgate.domain.voting.memory import Recall
from lensgate.domain.voting.profile import Profile

Tolerance = Literal["none", "transient", "incomplete"]


class Job(Frozen):
    schema_version: Literal[1] = 1
    run_id: str
    project: str
    created_at: datetime
    root: str | None = None
    """The repository, if there is one."""
    change: Change
    config: Config
    house_rules: tuple[HouseRules, ...] = ()
    endpoints: dict[str, ModelEndpoint] = Field(default={}, validation_alias="routes", serialization_alias="routes")
    """By model name, for every model that the selected panels use."""
    profiles: tuple[Profile, ...] = ()
    candidates: tuple[Candidate, ...] = ()
    stakeholder: StakeholderPlan | None = None
    contract: Contract | None = None
    run_checks: bool = False
    decisions: tuple[Decision, ...] = ()
    """Those that came with the change, such as from comments on its pull request."""
    recall: Recall = Recall()
    use_cache: bool = True
    tolerance: Tolerance = "none"
    notices: tuple[str, ...] = ()

    @property
    def nothing_to_review(self) -> bool:
        """Whether the change is empty and no lens is selected. Mandatory rules match excluded and binary files too."""
        return self.change.is_empty and not (self.stakeholder and self.stakeholder.selections)
