"""One blind vote: a finding, its code and one lens's question. Never another vote or another question."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain
from typing import Self

from pydantic import AliasChoices, Field, model_validator

from lensgate.adapters.code.reader import CodeLocation, CodeReader
from lensgate.domain.calls import Answer, Call, Failure, Request, Stage, estimate_tokens
from lensgate.domain.change import Excerpt, FileChange, Hunk
from lensgate.domain.code_format import format_excerpt, format_file, format_path
from lensgate.domain.house_rules import format_house_rules
from lensgate.domain.job import Job
from lensgate.domain.line_index import index_of
from lensgate.domain.replies import closed_schema, parse_reply
from lensgate.domain.text import fill_template
from lensgate.domain.voting.findings import Finding, Vote
from lensgate.domain.voting.profile import SEVERITIES, Profile, Severity, VotingLens
from lensgate.stages.pipeline import VOTE
from lensgate.stages.prompting import fence, fenced, system_prompt, template
from lensgate.stages.voting.look_up import NOTE_TOKENS, MayLookUp, Rounds, allowed_rounds, lookup_rules
from lensgate.stages.voting.split import Part, cut, file_tokens, row_tokens

_REPLY_TOKENS = 6000
_LAYOUT_TOKENS = 200
_MIN_DIFF_TOKENS = 1000
_NO_DIFF = "The change no longer has readable lines in this file."


def _cited(file: FileChange, finding: Finding) -> int | None:
    """Return the place of the finding's line among the rows of the diff."""
    removed = finding.side == "removed"
    return index_of(file).position(finding.old_line if removed else finding.line, removed=removed)


def is_in_part(finding: Finding, part: Part) -> bool:
    return any(_cited(file, finding) is not None for file in part if file.path == finding.file)


def nearby(file: FileChange, finding: Finding, budget: int) -> FileChange:
    """Return the file's whole diff if it fits, or else as many rows as do, outwards from the cited line."""
    rows = index_of(file).rows
    if len(rows) <= budget and file_tokens(file) <= budget:
        return file
    start = stop = _cited(file, finding) or 0
    growing = True
    while growing:
        growing = False
        if stop < len(rows) and row_tokens(rows[stop]) <= budget:
            budget -= row_tokens(rows[stop])
            stop, growing = stop + 1, True
        if start > 0 and row_tokens(rows[start - 1]) <= budget:
            budget -= row_tokens(rows[start - 1])
            start, growing = start - 1, True
    return file.model_copy(update={"hunks": _between(file.hunks, start, stop)})


def _between(hunks: Sequence[Hunk], start: int, stop: int) -> tuple[Hunk, ...]:
    kept, offset = [], 0
    for hunk in hunks:
        first, last = max(start - offset, 0), min(stop - offset, len(hunk.rows))
        if first < last:
            kept.append(cut(hunk, first, last))
        offset += len(hunk.rows)
    return tuple(kept)


def shown_spans(file: FileChange) -> list[Excerpt]:
    """Return the lines of the new file that each hunk shows."""
    spans = ((hunk.new_start, sum(row[0] != "-" for row in hunk.rows)) for hunk in file.hunks)
    return [Excerpt(path=file.path, start=start, end=start + max(count - 1, 0), role="diff") for start, count in spans]


def is_within(excerpt: Excerpt, spans: Sequence[Excerpt]) -> bool:
    return any(excerpt.path == span.path and span.start <= excerpt.start and excerpt.end <= span.end for span in spans)


class VoteReply(MayLookUp):
    # Some models refuse to fill a field that is named `reasoning`. A reply may still use that name.
    explanation: str = Field(default="", validation_alias=AliasChoices("explanation", "reasoning"))
    keep: bool | None = None
    severity: Severity | None = None

    @model_validator(mode="after")
    def _answers_or_asks(self) -> Self:
        if not (self.lookups or (self.keep is not None and "explanation" in self.model_fields_set)):
            raise ValueError("a vote needs `explanation`, and `keep` as true or false")
        return self

    def excuses_nothing(self, profile: Profile) -> bool:
        """Whether it asks for code, or does as much to block the change as any vote could."""
        grave = SEVERITIES.index(self.severity or "critical") <= SEVERITIES.index(profile.block_at or "minor")
        return bool(self.lookups or (self.keep and grave))


@dataclass(frozen=True)
class Form:
    """What is asked about a finding. The defaults are an ordinary vote."""

    stage: Stage = VOTE
    prompt: str = "voting/vote.md"
    reply: type[VoteReply] = VoteReply
    blocks: tuple[str, ...] = ()
    """They follow the finding, and all its voters share them."""
    shown: tuple[Excerpt, ...] = ()
    """The code in those blocks."""
    question: Callable[[VotingLens], str] | None = None

    def parse(self, text: str, profile: Profile) -> VoteReply:
        def excuses_nothing(vote: VoteReply) -> bool:
            if self.stage is not VOTE:
                return bool(vote.lookups or vote.keep)
            return vote.excuses_nothing(profile) and not getattr(vote, "repeats", False)

        return parse_reply(text, self.reply, stricter=excuses_nothing)


@dataclass(frozen=True)
class Ballot:
    """A vote that is ready to be asked."""

    lens: VotingLens
    rounds: Rounds[VoteReply]
    shown: tuple[Excerpt, ...]

    def to_vote(self, last: Rounds[VoteReply], outcome: Answer[VoteReply] | Failure) -> Vote:
        call = last.call
        vote = Vote(
            lens=self.lens.id,
            lens_version=self.lens.version,
            model=call.endpoint.model,
            keep=None,
            call_key=call.request.key(call.endpoint),
            context=self.shown,
            lookups=last.served,
        )
        if isinstance(outcome, Failure):
            return vote.model_copy(update={"error": str(outcome), "error_kind": outcome.kind})
        reply = outcome.value
        cast = {"keep": reply.keep, "severity": reply.severity if reply.keep else None, "reasoning": reply.explanation}
        cast |= reply.model_dump(include={"repeats", "claim"})
        return vote.model_copy(update={"model": outcome.model or vote.model, **cast})


def ballots(
    job: Job, profile: Profile, findings: Sequence[Finding], code: CodeReader, forms: Sequence[Form] = ()
) -> list[list[Ballot]]:
    """Build, for each finding, one ballot for every lens."""
    files = {file.path: file for file in job.change.readable}
    asked = zip(findings, surroundings(job, findings, code), forms or [Form()] * len(findings), strict=True)
    return [
        [_ballot(job, profile, lens, finding, files.get(finding.file), excerpts, form) for lens in profile.lenses]
        for finding, excerpts, form in asked
    ]


def surroundings(job: Job, findings: Sequence[Finding], code: CodeReader) -> list[tuple[Excerpt, ...]]:
    """Return the code that is sent with each finding. A carried one's file may have left the change."""
    files = {file.path: file for file in job.change.readable}
    # A voter that can ask for code is sent less of it unasked.
    budget = job.config.limits.surrounding_tokens // (2 if allowed_rounds(job) else 1)
    sites = [_site(finding, files.get(finding.file)) for finding in findings]
    return code.surroundings_many(sites, budget) if budget else [() for _ in sites]


def _site(finding: Finding, file: FileChange | None) -> CodeLocation:
    if file is None:
        return CodeLocation(finding.file, (finding.line,))
    removed = _cited(file, finding) if finding.side == "removed" else None
    return CodeLocation(finding.file, (finding.line,), "" if removed is None else index_of(file).lines[removed].text)


def _ballot(
    job: Job,
    profile: Profile,
    lens: VotingLens,
    finding: Finding,
    file: FileChange | None,
    excerpts: Sequence[Excerpt],
    form: Form,
) -> Ballot:
    endpoint = job.endpoints[job.config.voting_model(profile, lens.id)]
    guidelines = (*fenced("guidelines", job.config.guidelines), *fenced("guidelines", profile.guidelines))
    claim = (*_claim(finding, profile), *form.blocks)
    question = form.question(lens) if form.question else _question(profile, lens)
    bare = Request(
        schema_name="vote",
        json_schema=closed_schema(form.reply),
        system=system_prompt(form.prompt, {"lookups": lookup_rules(job)}),
        blocks=(*guidelines, *claim, question),
        max_tokens=endpoint.reply_tokens(_REPLY_TOKENS),
    )
    room = bare.room(endpoint) - _LAYOUT_TOKENS - NOTE_TOKENS
    house_rules = fenced(
        "guidelines", format_house_rules(job.house_rules, file.paths if file else (finding.file,), room // 4)
    )
    room -= sum(map(estimate_tokens, house_rules))
    budget = min(job.config.limits.surrounding_tokens, room)
    diff = file and nearby(file, finding, min(max(budget // 2, _MIN_DIFF_TOKENS), room // 2))
    listing, spans = (format_file(diff), shown_spans(diff)) if diff else (_NO_DIFF, [])
    chosen = _fitting([each for each in excerpts if not is_within(each, spans)], budget - estimate_tokens(listing))
    code = (fence("code", "\n\n".join(map(format_excerpt, chosen))),) if chosen else ()
    # The order is for the prompt cache: findings in one file share the diff, and in one function often the code too.
    sections = ((*guidelines, *house_rules, fence("diff", listing)), code, claim)
    layout = {"blocks": (*chain(*sections), question), "cache_breakpoints": tuple(accumulate(map(len, sections)))}
    call = Call(
        name=f"{form.stage.name}:{profile.id}:{finding.fingerprint[:4]}:{lens.id}",
        stage=form.stage,
        endpoint=endpoint,
        request=bare.model_copy(update=layout),
        parse=lambda reply: form.parse(reply, profile),
        lens=lens.id,
        profile=profile.id,
        gating=profile.gating,
    )
    shown = (*spans, *form.shown, *(each.without_text() for each in chosen))
    return Ballot(lens, Rounds(job, call, near=finding.file), shown)


def _question(profile: Profile, lens: VotingLens) -> str:
    values = {"lens.id": lens.id, "lens.question": lens.question.strip(), "panel.size": str(len(profile.lenses))}
    return "# Your question\n\n" + fill_template(profile.vote_template or template("voting/question.md"), values)


def _claim(finding: Finding, profile: Profile) -> tuple[str, str]:
    meaning = profile.categories.get(finding.category)
    rows = [
        f"file: {format_path(finding.file)}",
        f"line: {finding.line} ({finding.side})",
        f"category: {finding.category}" + (f" ({meaning})" if meaning else ""),
        f"claim: {finding.summary}",
    ]
    evidence = finding.evidence
    if finding.also_at:
        rows.append(f"also at: {format_path(finding.also_at.path)}:{finding.also_at_line}")
        evidence += f"\n\n{format_excerpt(finding.also_at)}"
    return fence("finding", "\n".join(rows)), fence("evidence", evidence)


def _fitting(excerpts: Sequence[Excerpt], budget: int) -> list[Excerpt]:
    chosen = []
    for excerpt in excerpts:
        if (size := estimate_tokens(format_excerpt(excerpt)) + 1) <= budget:
            chosen.append(excerpt)
            budget -= size
    return chosen
