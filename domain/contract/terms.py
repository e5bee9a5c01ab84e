"""A contract, and the lenses and checks that judge it."""

from lensgate.domain.base import Frozen


class Criterion(Frozen):
    id: str
    description: str


class Contract(Frozen):
    title: str = ""
    success_criteria: tuple[Criterion, ...] = ()
    definition_of_done: str = ""
    non_goals: tuple[str, ...] = ()
    background: str = ""
    """Explains the work and demands nothing."""


class ContractLens(Frozen):
    id: str
    summary: str = ""
    focus: str
    version: str
    """A digest of the lens's file."""


class Check(Frozen):
    name: str
    command: str | tuple[str, ...]
    """A string goes through the shell; a list does not."""
    required: bool = True
    timeout: float = 600


class ContractSettings(Frozen):
    lenses: tuple[ContractLens, ...] = ()
    veto: tuple[str, ...] = ()
    models: dict[str, str] = {}
    """By a lens's id, or `default` for every judge."""
