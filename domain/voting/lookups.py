"""Look-ups: a finder or a voter asks for code in its reply, and is asked again with the results."""

from typing import Literal

from lensgate.domain.base import Frozen
from lensgate.domain.change import Excerpt


class Lookup(Frozen):
    kind: Literal["definition", "uses", "search", "lines"]
    query: str
    """A name for `definition` and `uses`, literal text for `search`, and `PATH:FIRST-LAST` for `lines`."""


class LookupResult(Lookup):
    excerpts: tuple[Excerpt, ...] = ()
    cut: bool = False
    """There is more than is shown, so the result proves no absence."""
    note: str = ""
    """How much was left out, or why the query could not be served."""

    def without_text(self) -> "LookupResult":
        return self.model_copy(update={"excerpts": tuple(each.without_text() for each in self.excerpts)})
