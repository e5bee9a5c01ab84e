"""The finder: one part of the change in, proposals out."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from pydantic import model_validator

from lensgate.adapters.code.reader import CodeReader
from lensgate.domain.base import digest
from lensgate.domain.calls import Call, FailureKind, ModelEndpoint, Request, cut_to_tokens
from lensgate.domain.change import Change, Excerpt, FileChange
from lensgate.domain.code_format import format_excerpt, format_file, format_path
from lensgate.domain.house_rules import format_house_rules
from lensgate.domain.job import Job
from lensgate.domain.replies import REMINDER, closed_schema, parse_reply
from lensgate.domain.voting.findings import Finding, Proposal
from lensgate.domain.voting.gate import Gate
from lensgate.domain.voting.lookups import Lookup
from lensgate.domain.voting.profile import Profile
from lensgate.stages.pipeline import FIND
from lensgate.stages.prompting import fence, fenced, system_prompt, template
from lensgate.stages.voting.ground import EVIDENCE_ROWS, by_name, place, subject
from lensgate.stages.voting.look_up import NOTE_TOKENS, MayLookUp, Rounds, allowed_rounds, lookup_rules
from lensgate.stages.voting.replacements import with_proposed
from lensgate.stages.voting.split import Part, split
from lensgate.stages.voting.tally import PartResult

PART_TOKENS = 32_000
"""Larger parts would fit most models, but recall falls as a request grows."""
_REPLY_TOKENS = 16_000
_FENCE_TOKENS = 40
_USEFUL_TOKENS = 100
_DESCRIPTION_TOKENS = 1500
_PLACE_TOKENS = 1000
_REPORTED_TOKENS = 3000
_HALVING_HELPS = frozenset({FailureKind.TOO_LARGE, FailureKind.TRUNCATED})


class Proposals(MayLookUp):
    findings: tuple[Proposal, ...] = ()

    @model_validator(mode="after")
    def _answers_or_asks(self) -> Self:
        if not (self.lookups or "findings" in self.model_fields_set):
            raise ValueError("there are neither findings nor look-ups")
        return self


@dataclass(frozen=True)
class Finder:
    """One profile's finder, for one job."""

    job: Job
    profile: Profile
    code: CodeReader
    plain_only: bool = False
    """Accept no findings that have to be recovered from other text."""
    reported: Sequence[Finding] | None = None
    """In a second pass, what the first one found."""

    @cached_property
    def endpoint(self) -> ModelEndpoint:
        return self.job.endpoints[self.job.config.voting_model(self.profile, "finder")]

    def parts(self) -> list[Part]:
        files = self.profile.files(self.job.change)
        budget = min(PART_TOKENS, replace(self, reported=())._room())  # With room for a second pass.
        # When the instructions alone fill the window, one refused request says so better than one for each line.
        return split(files, budget) if budget >= _USEFUL_TOKENS or not files else [files]

    def second_pass(self, part: Part, found: Sequence[Finding]) -> Self | None:
        """Return the finder that reads a large part again, for the defects that one reading misses."""
        limit = self.job.config.limits.second_pass_lines
        changed = sum(row[0] != " " for file in part for hunk in file.hunks for row in hunk.rows)
        return replace(self, reported=found) if 0 < limit < changed else None

    def rounds(self, part: Part, *, can_halve: bool) -> Rounds[Proposals]:
        """Build the call for a part. All that goes with the diff goes only as far as there is room."""
        diff, budget = "\n\n".join(map(format_file, part)), self.job.config.limits.surrounding_tokens
        paths = [path for file in part for path in file.paths]
        sources: dict[str, Callable[[int], str]] = {
            "guidelines": lambda room: format_house_rules(self.job.house_rules, paths, room // 2),
            "description": lambda room: _describe(self.job.change, paths, min(room, _DESCRIPTION_TOKENS)),
            "code": lambda room: _format(self.code.around_hunks(part, min(room, budget))),
            "uses": lambda room: _format(self.code.uses_of_changed(part, min(room, budget // 2))),
        }
        blocks: tuple[str, ...] = (fence("diff", diff),)
        for label, read in sources.items():
            blocks = (*blocks[:-1], *fenced(label, read(max(self._room(*blocks), 0))), blocks[-1])
        call = Call(
            name=f"{FIND.name}:{self.profile.id}:{digest(diff, length=4)}"
            + ("" if self.reported is None else ":again"),
            stage=FIND,
            endpoint=self.endpoint,
            request=self._request(*blocks),
            parse=lambda reply: parse_reply(reply, Proposals, self._stricter),
            profile=self.profile.id,
            gating=self.profile.gating,
            provisional=True,
            recoverable=_HALVING_HELPS if can_halve else frozenset(),
        )
        return Rounds(self.job, call, near=part[0].path)

    def ground(self, part: Part, proposals: Sequence[Proposal]) -> PartResult:
        placed = [(proposal, place(proposal, self._files, self.profile)) for proposal in proposals]
        findings = tuple(
            with_proposed(self._with_other_place(finding, each.also_at), each, self.code)
            for each, finding in placed
            if finding
        )
        return PartResult(part, findings, unplaced=tuple(each for each, finding in placed if finding is None))

    def placing_call(self, answered: Call[Proposals], unplaced: Sequence[Proposal]) -> Call[Proposals]:
        """Build the call that asks once more where these claims are."""
        claims = fence("unplaced", "\n".join(each.model_dump_json() for each in unplaced))
        blocks = (*answered.request.blocks, claims, template("voting/place_again.md"))
        request = answered.request.model_copy(update={"blocks": blocks})
        return replace(answered, name=f"{answered.name}:place", request=request)

    def with_places(self, result: PartResult, places: Sequence[Proposal]) -> PartResult:
        """Ground the unplaced claims at their new places. The finder may move a claim, but not change or drop it."""
        if len(places) != len(result.unplaced):
            return result
        moved = [
            claim.model_copy(update=new.model_dump(include={"file", "line", "quote", "replacement", "replaces"}))
            for claim, new in zip(result.unplaced, places, strict=True)
        ]
        again = self.ground(result.part, moved)
        return replace(result, findings=result.findings + again.findings, unplaced=again.unplaced)

    def _stricter(self, reply: Proposals) -> bool:
        return bool(reply.lookups or (reply.findings and not self.plain_only))

    def _with_other_place(self, finding: Finding, also_at: str | None) -> Finding:
        """Add the unchanged code that the finder points at, if the repository has it."""
        other = re.fullmatch(r"(.+):(\d{1,9})", also_at or "")
        if not (other and self.job.config.limits.surrounding_tokens):
            return finding
        line = int(other[2])
        lines = Lookup(kind="lines", query=f"{other[1]}:{max(line - EVIDENCE_ROWS, 1)}-{line + EVIDENCE_ROWS}")
        found = (each for result in self.code.look_up([lines], finding.file, _PLACE_TOKENS) for each in result.excerpts)
        excerpt = next((each for each in found if each.start <= line <= each.end), None)
        return finding.model_copy(update={"also_at": excerpt, "also_at_line": line}) if excerpt else finding

    @cached_property
    def _files(self) -> Mapping[str, FileChange]:
        return by_name(self.profile.files(self.job.change))

    def _room(self, *blocks: str) -> int:
        """Return the tokens that one more block could have."""
        return self._request(*blocks).room(self.endpoint) - _FENCE_TOKENS - NOTE_TOKENS

    def _request(self, *blocks: str) -> Request:
        """Put the brief last, and no category in the schema, so that all profiles' finders share a cached prefix."""
        job, profile = self.job, self.profile
        listed = "\n".join(f"- `{name}`: {meaning}".rstrip(": ") for name, meaning in profile.categories.items())
        brief = system_prompt("voting/brief.md", {"brief": profile.brief.strip(), "categories": listed})
        shared = (*fenced("guidelines", job.config.guidelines), *blocks)
        return Request(
            schema_name="findings",
            json_schema=closed_schema(Proposals),
            system=system_prompt("voting/finder.md", {"lookups": lookup_rules(job)}),
            blocks=(
                *shared,
                *fenced("guidelines", profile.guidelines),
                brief,
                *_second_pass_blocks(self.reported),
                *([REMINDER] if self.plain_only else []),
            ),
            max_tokens=self.endpoint.reply_tokens(_REPLY_TOKENS),
            cache_breakpoints=(len(shared),) if len(job.profiles) > 1 or allowed_rounds(job) else (),
        )


def needs_plain_reply(profile: Profile, results: Sequence[PartResult], findings: Sequence[Finding]) -> bool:
    """Whether to ask the finder again. Recovered findings may block a change, but only a plain reply lets it pass."""
    blocking = {subject(each) for each in findings if each.gating or Gate.of(profile).blocks(each.votes)}
    recovered = (result for result in results if result.recovered)
    return profile.gating and any(blocking.isdisjoint(map(subject, each.findings)) for each in recovered)


def _second_pass_blocks(reported: Sequence[Finding] | None) -> tuple[str, ...]:
    if reported is None:
        return ()
    rows = "\n".join(f"{format_path(each.file)}:{each.line}: {each.summary}" for each in reported)
    return fence("reported", cut_to_tokens(rows, _REPORTED_TOKENS) or "Nothing."), template("voting/second_pass.md")


def _format(excerpts: Sequence[Excerpt]) -> str:
    return "\n\n".join(map(format_excerpt, excerpts))


def _describe(change: Change, paths: Sequence[str], tokens: int) -> str:
    """Return the request's description, or else the messages of the commits that touch the part.

    Other commits are left out, so that a push to other files leaves this part's cached answer in use.
    """
    messages = (each.text for each in change.commits if not set(each.paths).isdisjoint(paths))
    return cut_to_tokens(change.description or "\n\n".join(messages), tokens)
