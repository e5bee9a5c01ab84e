"""Putting a result on its request: one summary, and each kept finding once, on its line."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from lensgate.adapters.forges.client import RequestRefused
from lensgate.adapters.forges.connect import forge_at
from lensgate.adapters.forges.forge import Forge, own_summaries, recorded_sightings
from lensgate.domain.errors import ForgeError, LensgateError
from lensgate.domain.forge.accepts import accepts_in, update_sightings
from lensgate.domain.forge.markers import Sighting, SummaryMarker
from lensgate.domain.forge.request import Comment
from lensgate.domain.forge.threads import Thread, anchor_of, match_threads, own_threads, state_of_unreported
from lensgate.domain.job import Job
from lensgate.domain.options import RunOptions
from lensgate.domain.result import ReviewResult
from lensgate.domain.voting.findings import Finding
from lensgate.flows.forge.pull_request import site_of_job
from lensgate.reports.comments import closed_comment, open_comment, summary_comment

MAX_NEW_COMMENTS = 50
"""In one run. GitHub allows 80 writes a minute, and the summary must get through."""


def publish(job: Job, result: ReviewResult, options: RunOptions) -> list[str]:
    """Post the result on its request, and return notices. Nothing that goes wrong here changes the verdict."""
    notices: list[str] = []
    with _errors_as_notices(notices, "the review could not be posted"):
        forge, number = forge_at(site_of_job(job)), job.change.origin.request or 0
        _Posting(forge, number, result, options, notices).run()
    return notices


@dataclass
class _Posting:
    forge: Forge
    number: int
    result: ReviewResult
    options: RunOptions
    notices: list[str]
    placed: set[str] = field(default_factory=set)
    """The ids of the findings that have a comment."""

    def run(self) -> None:
        if self._superseded():
            return
        paired, left = match_threads(self.result.kept, own_threads(self.forge.comments(self.number), self.forge.me))
        self.placed |= paired.keys()
        with _errors_as_notices(self.notices, "not every comment on a line could be posted"):
            self._open([finding for finding in self.result.kept if finding.id not in paired])
            self._refresh(paired, left)
        if not self._superseded():
            self._summarise()

    @property
    def _head(self) -> str:
        return self.result.meta.origin.head or ""

    def _superseded(self) -> bool:
        now, origin = self.forge.request(self.number), self.result.meta.origin
        if (now.head, now.base_ref) == (origin.head, origin.base_ref):
            return False
        self.notices.append(
            f"The summary on request {self.number} was left alone: this review is of {self._head[:12]} against "
            f"{origin.base_ref}, and the request is now {now.head[:12]} against {now.base_ref}."
        )
        return True

    def _open(self, findings: Sequence[Finding]) -> None:
        anchored = [(finding, anchor) for finding in findings if (anchor := anchor_of(finding))]
        for finding, anchor in anchored[:MAX_NEW_COMMENTS]:
            with self._unless_rejected(f"Finding {finding.id} could not be put on its line, so it is in the summary"):
                self.forge.comment_on_line(self.number, self._head, anchor, open_comment(finding, self.options))
                self.placed.add(finding.id)

    def _refresh(self, paired: dict[str, Thread], left: Sequence[Thread]) -> None:
        edits = [(paired[each.id], open_comment(each, self.options)) for each in self.result.kept if each.id in paired]
        for thread in left:
            if thread.marker.state == "open" and (state := state_of_unreported(thread.marker, self.result)):
                edits.append((thread, closed_comment(thread, state, self._head)))
        for thread, body in edits:
            with self._unless_rejected(f"The comment at {thread.comment.url} could not be updated"):
                self._edit(thread.comment, body)

    def _summarise(self) -> None:
        # Read again: another run may have written since.
        comments = self.forge.comments(self.number)
        summaries = own_summaries(self.forge, comments)
        before = self._recorded_findings(summaries)
        accepted = [accept.finding for comment in comments for accept in accepts_in(comment.body)]
        marker = SummaryMarker(sightings=update_sightings(before, self.result, self.forge.now, accepted))
        unplaced = [finding for finding in self.result.kept if finding.id not in self.placed]
        room = self.forge.comment_limit - len(marker.above(""))
        body = marker.above(summary_comment(self.result, self.options, room, unplaced))
        if not summaries:
            self.forge.comment(self.number, body)
            return
        self._edit(summaries[0], body)
        for extra in summaries[1:]:
            with self._unless_rejected(f"The second summary at {extra.url} could not be removed"):
                self.forge.delete(self.number, extra)

    def _recorded_findings(self, summaries: list[Comment]) -> tuple[Sighting, ...]:
        """Return the findings that earlier summaries recorded. Raise if their last editor is unknown.

        Leaving the record out would void every accept. Carrying it over would put our name to someone else's edit.
        """
        try:
            return recorded_sightings(self.forge, summaries)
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
