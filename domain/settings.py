"""The configuration, once every source has been read, checked and merged."""

from fnmatch import fnmatchcase

from lensgate.domain.base import Frozen
from lensgate.domain.calls import Effort, Isolation, Price
from lensgate.domain.contract.terms import Check, ContractSettings
from lensgate.domain.decisions import Decision
from lensgate.domain.stakeholder.lens import LensPolicy, ProductContext, StakeholderLens
from lensgate.domain.voting.profile import Profile


def forbids(pattern: str, model: str) -> bool:
    """Whether an entry of `forbid_models` covers this spelling of a model."""
    return fnmatchcase(model.lower(), pattern.lower())


class Limits(Frozen):
    concurrency: int = 16
    max_findings: int = 50
    max_tokens: int = 4_000_000
    deadline_s: float = 1800
    max_cost_usd: float | None = None
    surrounding_tokens: int = 6000
    """The budget for the code around a finding. 0 sends none."""
    lookup_rounds: int = 2
    """How often a finder or a voter may ask for code before it must answer."""
    second_pass_lines: int = 300
    """The finder reads a part twice if it changes more lines than this. 0 is never."""


class ModelSettings(Frozen):
    context_tokens: int | None = None
    max_output_tokens: int | None = None
    reply_tokens: int | None = None
    effort: Effort | None = None
    isolation: Isolation | None = None
    price: Price | None = None
    api_base: str | None = None
    api_key_env: str | None = None
    command: tuple[str, ...] = ()
    allow_tools: bool = False


class Config(Frozen):
    profiles: dict[str, Profile] = {}
    default_profiles: tuple[str, ...] = ("security", "bugs")
    models: dict[str, str] = {}
    """By `default`, `safety`, `synthesis` or a lens's name."""
    model_settings: dict[str, ModelSettings] = {}
    relay: str | None = None
    """The folder through which calls are answered, in place of the models."""
    forbid_models: tuple[str, ...] = ()
    provider_limits: dict[str, int] = {}
    """Calls in flight for each provider, across all workers of a Prefect server."""
    limits: Limits = Limits()
    exclude: tuple[str, ...] = ()
    exclude_generated: bool = False
    guidelines: str = ""
    house_rules: bool = True
    stakeholder_lenses: dict[str, StakeholderLens] = {}
    lens_policy: LensPolicy = LensPolicy()
    product_context: ProductContext = ProductContext()
    contract: ContractSettings = ContractSettings()
    checks: tuple[Check, ...] = ()
    decisions: tuple[Decision, ...] = ()
    lens_events_retention_days: int = 365
    sources: tuple[str, ...] = ()
    """Where it was read from, highest precedence first."""

    def allows(self, model: str) -> bool:
        return not any(forbids(pattern, model) for pattern in self.forbid_models)

    def voting_model(self, profile: Profile, role: str) -> str:
        """Return the model for `finder` or one of the profile's lenses."""
        return profile.models.get(role) or self.models["default"]

    def judge_model(self, lens: str) -> str:
        own = self.contract.models
        return own.get(lens) or self.models.get(lens) or own.get("default") or self.models["default"]

    def model(self, role: str) -> str:
        """Return the model for `safety`, `synthesis` or a stakeholder lens."""
        return self.models.get(role) or self.models["default"]
