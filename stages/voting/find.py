"""The finder: one part of the change in, proposals out."""

import copy
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from lensgate.adapters.code.reader import CodeReader
from lensgate.domain.base import Frozen, digest
from lensgate.domain.calls import Call, FailureKind, ModelEndpoint, Request
from lensgate.domain.change import FileChange
from lensgate.domain.code_format import format_excerpt, format_file
from lensgate.domain.job import Job
from lensgate.domain.replies import closed_schema, parse_reply
from lensgate.domain.voting.findings import Proposal
from lensgate.domain.voting.profile import Profile
from lensgate.stages.pipeline import FIND
from lensgate.stages.prompting import fence, guidelines_blocks, system_prompt
from lensgate.stages.voting.ground import by_name, ground
from lensgate.stages.voting.split import Part, split
from lensgate.stages.voting.tally import PartResult

PART_TOKENS = 32_000
"""Larger parts would fit most models, but recall falls as a request grows."""
_REPLY_TOKENS = 16_000
_FENCE_TOKENS = 40
_USEFUL_TOKENS = 100
_HALVING_HELPS = frozenset({FailureKind.TOO_LARGE, FailureKind.TRUNCATED})


class Proposals(Frozen):
    findings: tuple[Proposal, ...]


@dataclass(frozen=True)
class Finder:
    """One profile's finder, for one job."""

    job: Job
    profile: Profile
    code: CodeReader

    @cached_property
    def endpoint(self) -> ModelEndpoint:
        return self.job.endpoints[self.job.config.voting_model(self.profile, "finder")]

    def parts(self) -> list[Part]:
        files = self.job.change.readable
        budget = min(PART_TOKENS, self._brief.room(self.endpoint) - _FENCE_TOKENS)
        # When the instructions alone fill the window, one refused request says so better than one for each line.
        return split(files, budget) if budget >= _USEFUL_TOKENS else [files]

    def call(self, part: Part, *, can_halve: bool) -> Call[Proposals]:
        diff = "\n\n".join(map(format_file, part))
        request = self._with(fence("diff", diff))
        spare = min(self.job.config.limits.surrounding_tokens, request.room(self.endpoint) - _FENCE_TOKENS)
        if spare > 0 and (excerpts := self.code.around_hunks(part, spare)):
            fuller = self._with(fence("code", "\n\n".join(map(format_excerpt, excerpts))), fence("diff", diff))
            request = fuller if fuller.room(self.endpoint) >= 0 else request
        return Call(
            name=f"{FIND.name}:{self.profile.id}:{digest(diff, length=4)}",
            stage=FIND,
            endpoint=self.endpoint,
            request=request,
            parse=lambda reply: parse_reply(reply, Proposals),
            profile=self.profile.id,
            gating=self.profile.gating,
            provisional=True,
            recoverable=_HALVING_HELPS if can_halve else frozenset(),
        )

    def ground(self, part: Part, proposals: Sequence[Proposal]) -> PartResult:
        placed = ((proposal, self._files.get(proposal.file)) for proposal in proposals)
        grounded = (ground(proposal, file, self.profile) for proposal, file in placed if file)
        findings = tuple(finding for finding in grounded if finding)
        return PartResult(part, findings, dropped=len(proposals) - len(findings))

    @cached_property
    def _files(self) -> Mapping[str, FileChange]:
        return by_name(self.job.change.readable)

    @cached_property
    def _brief(self) -> Request:
        categories = self.profile.categories
        schema = copy.deepcopy(closed_schema(Proposals))
        schema["properties"]["findings"]["items"]["properties"]["category"]["enum"] = list(categories)
        listed = "\n".join(f"- `{name}`: {meaning}".rstrip(": ") for name, meaning in categories.items())
        return Request(
            schema_name="findings",
            json_schema=schema,
            system=system_prompt("voting/finder.md", {"brief": self.profile.brief.strip(), "categories": listed}),
            blocks=guidelines_blocks(self.job.config, self.profile),
            max_tokens=self.endpoint.reply_tokens(_REPLY_TOKENS),
        )

    def _with(self, *blocks: str) -> Request:
        return self._brief.model_copy(update={"blocks": (*self._brief.blocks, *blocks)})
