"""A result, or any other model, as JSON."""

from pydantic import BaseModel

from lensgate.reports.safe import inert_json


def render(result: BaseModel, *, explain: bool = True) -> str:
    """Return every field, whatever `explain` says."""
    return inert_json(result.model_dump(mode="json"))
