"""The types of the deployments' parameters. They make the UI's forms, and the server checks values against them."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from lensgate.domain import sources
from lensgate.domain.options import ReviewOptions

Source = Annotated[str, Field(pattern=sources.REPOSITORY, max_length=2000)]
Ref = Annotated[str, Field(pattern=sources.REF, max_length=255)]
Name = Annotated[str, Field(pattern=sources.NAME, max_length=128)]
Model = Annotated[str, Field(pattern=sources.MODEL, max_length=255)]
Count = Annotated[int, Field(ge=1)]
Amount = Annotated[float, Field(gt=0)]
Days = Annotated[int, Field(ge=1, le=36_500)]


class RunLimits(BaseModel):
    """In place of the configuration's limits for one review."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    max_cost_usd: Amount | None = None
    max_tokens: Count | None = None
    max_findings: Count | None = None
    deadline_s: Amount | None = None
    concurrency: Count | None = None


def review_options(
    profiles: list[str] | None, lenses: list[str] | None, model: str | None, limits: RunLimits | None
) -> ReviewOptions:
    """What `review` and `sweep` both take. No option that names a file or runs a check can be reached from here."""
    if model:
        sources.check_model(model)
    names = lenses or []
    return ReviewOptions(
        profiles=profiles or (),
        lens=[name for name in names if name not in ("recommended", "all")],
        lenses="all" if "all" in names else "recommended" if "recommended" in names else None,
        model=model,
        limits=limits.model_dump(exclude_none=True) if limits else {},
    )
