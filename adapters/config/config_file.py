"""The schema of `config.yaml`. Its descriptions reach editors through the JSON Schema."""

import re
import shlex
from pathlib import PurePath
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field, WithJsonSchema

from lensgate.adapters.config.fields import (
    Amount,
    AmountOrZero,
    ConfigSection,
    Count,
    CountOrZero,
    Many,
    Names,
    Pattern,
    Prose,
    Table,
    Text,
    Versioned,
    any_case,
)
from lensgate.domain.calls import Effort, Isolation
from lensgate.domain.settings import Config, Limits
from lensgate.domain.voting.policy import DEFAULT_POLICY, NAMED_RULES, RATIO_KEYS, VOTES_KEYS
from lensgate.domain.voting.profile import LEVELS, Severity

FailOn = Literal["high", "medium", "low", "none"]

_NUMBERS = {key: {"type": "integer", "minimum": 1} for key in VOTES_KEYS} | {
    key: {"type": "number", "exclusiveMinimum": 0, "maximum": 1} for key in RATIO_KEYS
}
_CLOSED = {"type": "object", "additionalProperties": False}
_RULE = {
    "anyOf": [
        {"enum": [*NAMED_RULES, False]},
        {**_CLOSED, "properties": _NUMBERS, "minProperties": 1, "maxProperties": 1},
    ]
}
# The rules are checked by `resolve_policy`, which needs the number of lenses.
Policy = Annotated[
    dict[str, Any], WithJsonSchema({**_CLOSED, "properties": dict.fromkeys(LEVELS, _RULE), "required": list(LEVELS)})
]


def _categories(value: object) -> object:
    names = [value] if isinstance(value, str) else value
    if isinstance(names, list) and all(isinstance(name, str | int) for name in names):
        if any("," in str(name) for name in names):
            raise ValueError("This looks like several categories in one.", "Write them as a list: [a, b].")
        return dict.fromkeys(map(str, names), "")
    return value


def _words(value: object) -> object:
    try:
        return shlex.split(value) if isinstance(value, str) else value
    except ValueError as error:
        raise ValueError(f"The command cannot be split into words: {error}.", "Write it as a list.") from None


def _command(value: object) -> object:
    # YAML reads the programs `true` and `false` as booleans.
    def word(item: object) -> object:
        return str(item).lower() if isinstance(item, bool) else str(item) if isinstance(item, int | float) else item

    command = [word(item) for item in value] if isinstance(value, list) else word(value)
    words = command if isinstance(command, list) else [command]
    if not all(isinstance(item, str) for item in words) or not "".join(map(str, words)).strip():
        raise ValueError("This is not a command.", "Write a shell line, or a list of a program and its arguments.")
    return command


def _address(value: str) -> str:
    if not re.match(r"https?://[^/\s]", value):
        raise ValueError("This is not an address.", "Start it with https:// or http://.")
    return value


def _full_path(value: str) -> str:
    if not (value.startswith("~") or PurePath(value).is_absolute()):
        raise ValueError("This path would depend on where lensgate is run.", "Start it with / or ~.")
    return value


def _variable(value: str) -> str:
    if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", value):
        raise ValueError("This is not the name of a variable.", "Name the variable that holds the key, not the key.")
    return value


def _model_glob(value: str) -> str:
    if not re.fullmatch(r"[!-~]+", value) or re.search("[,{]", value):
        raise ValueError("This can match no model's name.", 'List plain globs, as in ["openai/*", "gemini/*"].')
    return value


def _default(model: type[Limits | Config], key: str, description: str) -> Any:
    return Field(model.model_fields[key].default, description=description)


class ProfileSection(ConfigSection):
    """A voting profile. For a built-in one, give only the keys to change."""

    brief: Text = Field(default="", description="What the finder looks for.")
    categories: Annotated[
        dict[str, Prose], BeforeValidator(_categories, json_schema_input_type=dict[str, str] | list[str])
    ] = Field(default={}, description="Each category with its meaning, or a list. `other` is always added.")
    guidelines: Prose = Field(default="", description="The project's own rules for this profile.")
    paths: Many[Pattern] = Field(default=[], description="The only files that it reads. By default it reads all.")
    lenses: Annotated[Names, Field(min_length=1)] = Field(default=[], description="The voting lenses.")
    policy: Policy = Field(default=dict(DEFAULT_POLICY), description="The keep votes that each confidence level needs.")
    fail_on: Annotated[FailOn, any_case(FailOn)] = Field(
        default="none", description="The lowest level that fails a review."
    )
    block_at: Annotated[Severity, any_case(Severity)] | None = Field(
        default=None,
        description="The lowest severity that fails a review, at the level of `fail_on` or else the highest.",
    )
    models: Table[Text] = Field(default={}, description="A model for `finder`, or for a lens by name.")
    vote_template: Text | None = Field(
        default=None, description="May use {{lens.id}}, {{lens.question}} and {{panel.size}}."
    )


class ProfileFile(ProfileSection, Versioned):
    """A built-in profile."""


class LimitsSection(ConfigSection):
    """Bounds on one review."""

    concurrency: Count = _default(Limits, "concurrency", "Model calls in flight at once.")
    max_findings: Count = _default(Limits, "max_findings", "Findings put to the vote from each part of the diff.")
    max_tokens: Count = _default(Limits, "max_tokens", "Tokens, in and out, after which no new call starts.")
    deadline_s: Amount = _default(Limits, "deadline_s", "Seconds after which no new call starts.")
    max_cost_usd: Amount | None = _default(Limits, "max_cost_usd", "US dollars after which no new call starts.")
    surrounding_tokens: CountOrZero = _default(Limits, "surrounding_tokens", "The budget for code around a finding.")
    lookup_rounds: CountOrZero = _default(Limits, "lookup_rounds", "How often a finder or a voter may ask for code.")
    second_pass_lines: CountOrZero = _default(
        Limits, "second_pass_lines", "The finder reads a part twice if it changes more lines than this. 0 is never."
    )


class PriceSection(ConfigSection):
    """US dollars for a million tokens."""

    input: AmountOrZero
    output: AmountOrZero
    cache_read: AmountOrZero | None = None
    cache_write: AmountOrZero | None = None


class ModelSection(ConfigSection):
    """Settings for one model."""

    context_tokens: Count | None = Field(default=None, description="The size of the model's window.")
    max_output_tokens: Count | None = Field(default=None, description="The longest reply that it can give.")
    reply_tokens: Count | None = Field(default=None, description="The room that each reply gets, thinking included.")
    effort: Annotated[Effort, any_case(Effort)] | None = Field(None, description="How hard a reasoning model thinks.")
    isolation: Annotated[Isolation, any_case(Isolation)] | None = Field(
        None, description="`behavioral` if the endpoint may give the model tools of its own."
    )
    price: PriceSection | None = None
    api_base: Annotated[Text, AfterValidator(_address)] | None = Field(
        None, description="The endpoint. Refused in a repository."
    )
    api_key_env: Annotated[Text, AfterValidator(_variable)] | None = Field(
        None, description="The variable that holds the key. Refused in a repository."
    )
    command: Annotated[list[str], BeforeValidator(_words), BeforeValidator(_command)] = Field(
        [], description="The program behind a `command/` model. Refused in a repository."
    )
    allow_tools: bool = Field(
        default=False, description="Accept an agent program that offers its model tools. Refused in a repository."
    )


class CheckSection(ConfigSection):
    """A command that the contract panel runs once, given --run-checks."""

    name: Text
    command: Annotated[str | list[str], BeforeValidator(_command)] = Field(
        description="A string goes through the shell; a list does not."
    )
    required: bool = Field(default=True, description="Whether a failure fails the contract.")
    timeout: Amount = Field(default=600, description="Seconds.")


class ContractSection(ConfigSection):
    """Who judges a contract."""

    lenses: Annotated[Names, Field(min_length=1)] = Field(
        default=[], description="The judges. By default, the built-in five."
    )
    veto: Names = Field(default=[], description="Judges that must pass, whatever the majority says.")
    models: Table[Text] = Field(default={}, description="A model for a judge by name, or `default` for all of them.")


class ConfigFile(Versioned):
    """lensgate's config.yaml."""

    profiles: Table[ProfileSection] = Field(default={}, description="Changes to built-in profiles, and new ones.")
    default_profiles: Names = _default(Config, "default_profiles", "The profiles that run without --profile.")
    models: Table[Text] = Field(
        {}, description="By `default`, `safety`, `synthesis`, `catch`, or a stakeholder or contract lens."
    )
    model_settings: Table[ModelSection] = Field(default={}, description="By a model's full name.")
    relay: Annotated[Text, AfterValidator(_full_path)] | None = Field(
        default=None, description="As --relay: the folder through which calls are answered. Refused in a repository."
    )
    forbid_models: Many[Annotated[Text, AfterValidator(_model_glob)]] = Field(
        default=[], description="Globs of models that no file may name. Refused in a repository."
    )
    provider_limits: Table[Count] = Field(
        {}, description="Calls in flight for each provider, across Prefect workers. Refused in a repository."
    )
    limits: LimitsSection = Field(default_factory=LimitsSection)
    exclude: Many[Pattern] = Field(default=[], description="Files that are not reviewed, in addition to lock files.")
    exclude_generated: bool = Field(
        default=False, description="True excludes what the base branch's .gitattributes marks `linguist-generated`."
    )
    house_rules: bool = Field(default=True, description="False keeps AGENTS.md and its like from the models.")
    exclude_lock_files: bool = Field(default=True, description="False has lock files reviewed too.")
    checks: Many[CheckSection] = Field(default=[], description="The contract panel's deterministic pass.")
    contract: ContractSection = Field(default_factory=ContractSection)
    lens_events_retention_days: Count = _default(Config, "lens_events_retention_days", "How long events are kept.")
