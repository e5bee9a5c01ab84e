"""Putting a result on its request: one summary, and each defect once, on its line."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from lensgate.adapters.forges.client import RequestRefused
from lensgate.adapters.forges.connect import forge_at
from lensgate.adapters.forges.forge import Forge, own_summaries, recorded_sightings
from lensgate.domain.defects import Defect, defects, gets_comment
from lensgate.domain.errors import ForgeError, LensgateError
from lensgate.domain.forge.accepts import accepts_in, update_sightings
from lensgate.domain.forge.markers import Sighting, SummaryMarker
from lensgate.domain.forge.record import pack
from lensgate.domain.forge.request import Anchor, Comment, LineComment, Span
from lensgate.domain.forge.threads import Thread, anchor_of, closed_states, join_parts, match_threads, own_threads
from lensgate.domain.job import Job
from lensgate.domain.options import RunOptions
from lensgate.domain.relay import awaited
from lensgate.domain.result import ReviewResult
from lensgate.domain.voting.carrying import blocks_undecided, next_memory
from lensgate.domain.voting.memory import Memory
from lensgate.flows.forge.pull_request import site_of_job
from lensgate.flows.forge.record import recorded_memory
from lensgate.reports.comments import closed_comment, open_comment, summary_comment

MAX_NEW_COMMENTS = 50
"""In one run. The rest are listed in the summary."""


def publish(job: Job, result: ReviewResult, options: RunOptions) -> list[str]:
    """Post the result on its request, and return notices. Nothing that goes wrong here changes the verdict."""
    notices: list[str] = []
    with _errors_as_notices(notices, "the review could not be posted"):
        forge, number = forge_at(site_of_job(job)), job.change.origin.request or 0
        _Posting(forge, job, number, result, options, notices).run()
    return notices


@dataclass
class _Posting:
    forge: Forge
    job: Job
    number: int
    result: ReviewResult
    options: RunOptions
    notices: list[str]
    unplaced: list[Defect] = field(default_factory=list)
    """The defects that should have a comment, and have none."""

    def run(self) -> None:
        if self._superseded():
            return
        comments = self.forge.comments(self.number)
        if not own_summaries(self.forge, comments):
            try:
                self._summarise()  # First, so that comments on lines without it show that it was deleted.
            except ForgeError:
                self._summarise()  # Once more, as nothing is recorded without it. It sees a write that did succeed.
        if not self.forge.has_reviews:
            self._mark()
        threads = own_threads(comments, self.forge.me)
        paired, left = match_threads([*self.result.kept, *self.result.fixed, *self.result.outdated], threads)
        found = defects(self.result.kept)
        new = (defect for defect in found if not any(each.id in paired for each in defect))
        self.unplaced = [defect for defect in new if gets_comment(defect, post_minor=self.options.post_minor)]
        if not self._awaits_answers:
            with _errors_as_notices(self.notices, "not every comment on a line could be posted"):
                self._open()
                self._refresh(found, paired, left)
        if self.forge.has_reviews:  # The comments' review usually serves as the mark.
            self._mark()
        if not self._superseded():
            self._summarise()

    def _mark(self) -> None:
        with _errors_as_notices(self.notices, "the request was not marked, so a deleted summary may go unnoticed"):
            if any(map(blocks_undecided, self.result.kept)) and not self.forge.is_marked(self.number):
                self.forge.mark(self.number, self._head)

    @property
    def _head(self) -> str:
        return self.result.meta.origin.head or ""

    @property
    def _awaits_answers(self) -> bool:
        """Whether a relay is unfinished. The record then stays as it is, and the comments on lines are part of it."""
        return bool(awaited(self.result.meta.calls))

    def _superseded(self) -> bool:
        now, origin = self.forge.request(self.number), self.result.meta.origin
        if (now.head, now.base_ref) == (origin.head, origin.base_ref):
            return False
        self.notices.append(
            f"The summary on request {self.number} was left alone: this review is of {self._head[:12]} against "
            f"{origin.base_ref}, and the request is now {now.head[:12]} against {now.base_ref}."
        )
        return True

    def _open(self) -> None:
        """Post the new comments as one review, which sends one notification, where the forge has reviews."""
        new = [
            (defect, self._line_comment(defect, anchor, self._span_for(defect)))
            for defect in self.unplaced
            if (anchor := anchor_of(defect[0]))
        ][:MAX_NEW_COMMENTS]
        for batch in [new] if new and self.forge.has_reviews else ([each] for each in new):
            self._post(batch)

    def _span_for(self, defect: Defect) -> Span | None:
        """Return the lines that a new comment must be on to suggest the defect's first fix."""
        fix, lead = next((each.replacement for each in defect if each.replacement), None), defect[0]
        if fix is None:
            return None
        relative = self.forge.relative_suggestions
        first, last = (lead.line, lead.line) if relative else (fix.start, fix.end)
        return Span(commit=self._head, path=lead.file, first=first, last=last, relative=relative)

    def _line_comment(self, defect: Defect, anchor: Anchor, span: Span | None) -> LineComment:
        body = join_parts(open_comment(each, self.options, span) for each in defect)
        return LineComment(anchor=anchor, body=body, span=span)

    def _post(self, batch: Sequence[tuple[Defect, LineComment]]) -> None:
        """Post comments together. One bad line voids them all, and GitHub does not say which, so halve the batch."""
        ids = ", ".join(defect[0].id for defect, _ in batch)
        with self._unless_rejected(f"The summary lists what could not be put on its line: {ids}"):
            try:
                self.forge.comment_on_lines(self.number, self._head, [comment for _, comment in batch])
            except RequestRefused as refusal:
                defect, first = batch[0]
                if refusal.status == 422 and len(batch) > 1:
                    self._post(batch[: len(batch) // 2])
                    self._post(batch[len(batch) // 2 :])
                elif refusal.status == 422 and first.span and first.span.first < first.span.last:
                    # The forge's hunks may differ from ours. The cited line alone can still have the diff.
                    self._post([(defect, self._line_comment(defect, first.anchor, None))])
                else:
                    raise
                return
            for defect, _ in batch:
                self.unplaced.remove(defect)

    def _refresh(self, found: Sequence[Defect], paired: dict[str, Thread], left: Sequence[Thread]) -> None:
        """Rewrite the existing comments. A finding stays in its own, and a new one joins that of its defect."""
        parts: dict[Comment, list[str]] = defaultdict(list)
        for defect in found:
            if shared := next((paired[each.id] for each in defect if each.id in paired), None):
                for each in defect:
                    comment = paired.get(each.id, shared).comment
                    span = comment.span if comment.span and comment.span.commit == self._head else None
                    parts[comment].append(open_comment(each, self.options, span))
        closing = {paired[name]: state for name, state in closed_states(self.result).items() if name in paired}
        for thread in sorted([*left, *closing], key=lambda each: each.comment.body.find(each.part)):
            state = closing.get(thread) if thread.marker.state == "open" else None
            parts[thread.comment].append(closed_comment(thread, state, self._head) if state else thread.part)
        for comment, texts in parts.items():
            with self._unless_rejected(f"The comment at {comment.url} could not be updated"):
                self._edit(comment, join_parts(texts))

    def _summarise(self) -> None:
        # Read again: another run may have written since.
        comments = self.forge.comments(self.number)
        summaries = own_summaries(self.forge, comments)
        before, memory = self._recorded_findings(summaries, comments)
        accepted = [accept.finding for comment in comments for accept in accepts_in(comment.body)]
        commented = {each.marker.id for each in own_threads(comments, self.forge.me) if each.marker.record}
        memory = memory if self._awaits_answers else next_memory(self.job, self.result, memory)
        record = pack(memory, self.forge.comment_limit // 4, commented) if memory else ""
        marker = SummaryMarker(sightings=update_sightings(before, self.result, self.forge.now, accepted), record=record)
        unplaced = [finding for defect in self.unplaced for finding in defect]
        room = self.forge.comment_limit - len(marker.above(""))
        body = marker.above(summary_comment(self.result, self.options, room, unplaced))
        if not summaries:
            self.forge.comment(self.number, body)
            return
        self._edit(summaries[0], body)
        for extra in summaries[1:]:
            with self._unless_rejected(f"The second summary at {extra.url} could not be removed"):
                self.forge.delete(self.number, extra)

    def _recorded_findings(
        self, summaries: list[Comment], comments: list[Comment]
    ) -> tuple[tuple[Sighting, ...], Memory | None]:
        """Return the findings that earlier summaries recorded. Raise if their last editor is unknown.

        Leaving the record out would void every accept. Carrying it over would put our name to someone else's edit.
        """
        try:
            return recorded_sightings(self.forge, summaries), recorded_memory(self.forge, self.number, comments)
        except ForgeError as error:
            raise ForgeError(
                f"The summary is out of date, as its record of findings could not be verified. {error.message}",
                error.remedy or "Run the check again.",
            ) from None

    def _edit(self, comment: Comment, body: str) -> None:
        if comment.body.strip() != body.strip():
            self.forge.edit(self.number, comment, body)

    @contextmanager
    def _unless_rejected(self, what: str) -> Iterator[None]:
        """Turn one comment's rejection into a notice. Raise a 401 or 403, as the rest would be refused too."""
        try:
            yield
        except RequestRefused as refusal:
            if refusal.status in (401, 403):
                raise
            self.notices.append(f"{what}. {refusal}")


@contextmanager
def _errors_as_notices(notices: list[str], what: str) -> Iterator[None]:
    try:
        yield
    except LensgateError as error:
        notices.append(f"Error: {what}. {error}")
