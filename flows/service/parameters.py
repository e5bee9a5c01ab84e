"""The types of the deployments' parameters. They make the UI's forms, and the server checks values against them."""

from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, WithJsonSchema

from lensgate.adapters.config.config_file import ConfigFile
from lensgate.adapters.config.layers import Layer, Setting, user_layers
from lensgate.adapters.config.models import check_named_models
from lensgate.adapters.config.source import ConfigSource, Diagnostics
from lensgate.adapters.models.catalog import resolve_endpoint
from lensgate.domain.errors import UsageError
from lensgate.domain.options import ReviewOptions
from lensgate.domain.parameter_rules import MODEL, NAME, REF, REPOSITORY, check_model
from lensgate.domain.voting.profile import Severity


def _schema(pattern: str, max_length: int, expected: str) -> WithJsonSchema:
    """Describe a string so that the server refuses a bad one with "`expected` was expected", not with the pattern."""
    check = {"if": {"pattern": pattern}, "else": {"const": expected}}
    return WithJsonSchema({"type": "string", "maxLength": max_length, **check})


def _drop_defaults(schema: dict[str, Any]) -> None:
    """A form stores null for a field whose default is None. See `schedules`."""
    for each in schema["properties"].values():
        del each["default"]


Source = Annotated[
    str, Field(pattern=REPOSITORY), _schema(REPOSITORY, 2000, "An absolute path, or a git URL without credentials")
]
Ref = Annotated[str, Field(pattern=REF), _schema(REF, 255, "The name of one branch, tag or commit")]
Name = Annotated[str, Field(pattern=NAME), _schema(NAME, 128, "One name, of letters, digits, dots and dashes")]
Model = Annotated[str, Field(pattern=MODEL), _schema(MODEL, 255, "A model name, in the form PROVIDER/MODEL")]
Count = Annotated[int, Field(ge=1)]
Amount = Annotated[float, Field(gt=0)]
Days = Annotated[int, Field(ge=1, le=36_500)]


class RunLimits(BaseModel):
    """In place of the configuration's limits for one review."""

    model_config = ConfigDict(extra="forbid", frozen=True, json_schema_extra=_drop_defaults)

    max_cost_usd: Amount | None = None
    max_tokens: Count | None = None
    max_findings: Count | None = None
    deadline_s: Amount | None = None
    concurrency: Count | None = None


def review_options(
    profiles: list[str] | None,
    lenses: list[str] | None,
    model: str | None,
    limits: RunLimits | None,
    block_at: Severity | None = None,
) -> ReviewOptions:
    """Build the options that `review` and `sweep` share. None of them can name a file or run a check."""
    if model:
        check_model(model)
        _refuse_forbidden(model)
    names = lenses or []
    return ReviewOptions(
        profiles=profiles or (),
        block_at=block_at,
        lens=[name for name in names if name not in ("recommended", "all")],
        lenses="all" if "all" in names else "recommended" if "recommended" in names else None,
        model=model,
        limits=limits.model_dump(exclude_none=True) if limits else {},
    )


def _refuse_forbidden(model: str) -> None:
    """Apply `forbid_models` as for a repository's file: unlike --model, this comes from any caller of the API."""
    issues = Diagnostics()
    layers = user_layers(issues)
    issues.raise_problems()
    resolve_endpoint(model, {})  # So that a misspelt name is not taken for a forbidden one below.
    parameters = Layer(ConfigFile.model_validate({}), ConfigSource("the parameters", issues), "repository")
    check_named_models([Setting(model, parameters, "model")], layers)
    if issues.problems:
        raise UsageError(f"The worker forbids that model. {issues.problems[0].message}", "Choose another.")
