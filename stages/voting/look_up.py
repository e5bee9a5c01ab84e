"""The rounds of one finder's or voter's call. No request carries a tool: code serves the look-ups and asks again."""

from collections.abc import Callable, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Generic, Self, TypeVar

from lensgate.adapters.code.reader import CodeReader
from lensgate.domain.base import Frozen
from lensgate.domain.calls import Call, UnusableReply
from lensgate.domain.code_format import format_excerpt
from lensgate.domain.job import Job
from lensgate.domain.voting.lookups import Lookup, LookupResult
from lensgate.stages.prompting import fence, template

MOST_LOOKUPS = 8
"""In one round."""
NOTE_TOKENS = 40
"""What a first request must leave free for the note on the rounds that are left."""
_FRAME_TOKENS = 1500
"""Left free for the queries and notes around a round's excerpts."""
_USEFUL_TOKENS = 500
_LONGEST_QUERY = 300


class MayLookUp(Frozen):
    """A reply that is not yet an answer while it holds look-ups."""

    lookups: tuple[Lookup, ...] | None = None


R = TypeVar("R", bound=MayLookUp)


def allowed_rounds(job: Job) -> int:
    """Return how often a model may ask for code. It may not if none can be read, or if none may be sent."""
    limits = job.config.limits
    return limits.lookup_rounds if job.change.revision and limits.surrounding_tokens else 0


def lookup_rules(job: Job) -> str:
    return template("voting/lookups.md").replace("{{most}}", str(MOST_LOOKUPS)) if allowed_rounds(job) else ""


@dataclass(frozen=True)
class Rounds(Generic[R]):
    """A call, with the look-ups that it has been served so far."""

    job: Job
    first: Call[R]
    near: str
    """The file that results are ranked by their distance from."""
    served: tuple[LookupResult, ...] = ()
    blocks: tuple[str, ...] = ()
    """One for each round that was served."""

    @cached_property
    def call(self) -> Call[R]:
        """The next round's call. The last one's schema has no look-ups, and a reply that still has some is refused."""
        first, left = self.first, allowed_rounds(self.job) - len(self.blocks)
        request, parse = first.request, first.parse
        if left > 0 and self._budget >= _USEFUL_TOKENS:
            note = f"Rounds of look-ups left: {left}."
        else:
            note, parse = "No look-ups are possible now. Give your answer.", _answer_only(parse)
            fields = {name: field for name, field in request.json_schema["properties"].items() if name != "lookups"}
            schema = request.json_schema | {"properties": fields, "required": list(fields)}
            request = request.model_copy(update={"json_schema": schema})
        request = request.model_copy(update={"blocks": (*request.blocks, *self.blocks, note)})
        name = f"{first.name}:{len(self.blocks) + 1}" if self.blocks else first.name
        return replace(first, name=name, request=request, parse=parse)

    def serve(self, lookups: Sequence[Lookup], code: CodeReader) -> Self:
        """Return the next round, with the results of these look-ups."""
        short = (each.model_copy(update={"query": each.query[:_LONGEST_QUERY]}) for each in lookups)
        wanted = list(dict.fromkeys(short))
        results = code.look_up(wanted[:MOST_LOOKUPS], self.near, self._budget)
        added = _added_lines(self.job, {excerpt.path for result in results for excerpt in result.excerpts})
        texts = [_format_result(result, added) for result in results]
        if len(wanted) > MOST_LOOKUPS:
            texts.append(f"Only the first {MOST_LOOKUPS} look-ups were served.")
        served = (*self.served, *(result.without_text() for result in results))
        return replace(self, served=served, blocks=(*self.blocks, fence("lookups", "\n\n".join(texts))))

    @cached_property
    def _budget(self) -> int:
        request = self.first.request.model_copy(update={"blocks": (*self.first.request.blocks, *self.blocks)})
        return min(self.job.config.limits.surrounding_tokens, request.room(self.first.endpoint) - _FRAME_TOKENS)


def _answer_only(parse: Callable[[str], R]) -> Callable[[str], R]:
    def answer(text: str) -> R:
        if (reply := parse(text)).lookups:
            raise UnusableReply("the reply asks for look-ups in the last round, and so gives no answer")
        return reply

    return answer


def _added_lines(job: Job, paths: Set[str]) -> dict[str, set[int]]:
    files = (file for file in job.change.readable if file.path in paths)
    return {file.path: {line.number for line in file.lines() if line.sign == "+"} for file in files}


def _format_result(result: LookupResult, added: Mapping[str, Set[int]]) -> str:
    parts = [f"# {result.kind} {result.query!r}", result.note or ("" if result.excerpts else "Nothing was found.")]
    if result.cut:
        parts.append("This result is cut: something that it does not show may still exist.")
    parts += [format_excerpt(each, added.get(each.path, frozenset())) for each in result.excerpts]
    return "\n".join(filter(None, parts))
