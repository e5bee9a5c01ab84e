"""Reading a request's memory from our comments. Only what our account wrote, and nobody else edited, counts."""

from collections.abc import Sequence

from lensgate.adapters.forges.forge import Forge, own_summaries
from lensgate.domain.forge.markers import SummaryMarker, marker_of
from lensgate.domain.forge.record import finding_in, unpack
from lensgate.domain.forge.request import Comment
from lensgate.domain.forge.threads import own_threads
from lensgate.domain.voting.carrying import blocks_undecided, joined
from lensgate.domain.voting.memory import Loss, Memory


def recorded_memory(forge: Forge, comments: Sequence[Comment]) -> Memory | None:
    """Return what the summary records, and the findings of the open comments that it lacks.

    With no intact summary, the comments on lines are all that is left, and the memory says that it may be incomplete.
    """
    edited: dict[Comment, bool] = {}

    def is_intact(comment: Comment) -> bool:
        if comment not in edited:
            edited[comment] = forge.last_editor(comment) not in (None, forge.me.id)
        return not edited[comment]

    memory = None
    for summary in filter(is_intact, own_summaries(forge, comments)):
        marker = marker_of(summary.body, SummaryMarker)
        found = unpack(marker.record) if marker and marker.record else Memory()
        memory = joined(memory, found or Memory(loss="edited"))
    threads = own_threads(comments, forge.me)
    if memory is None:
        # An edit may have removed the marker. Other tools may share our account, and people tick our checklist.
        ours = (each for each in comments if each.author.id == forge.me.id and "lensgate" in each.body)
        suspects = (each for each in ours if not each.body.startswith("<!-- lensgate:checklist"))
        loss: Loss | None = "edited" if not all(map(is_intact, suspects)) else "missing" if threads else None
        if loss is None:
            return None
        memory = Memory(loss=loss)
    known = {(each.fingerprint, each.id) for each in memory.findings}
    opened = ((each, finding_in(each.marker, each.part)) for each in threads if each.marker.state == "open")
    lacking = tuple(
        found for each, found in opened if (found.fingerprint, found.id) not in known and is_intact(each.comment)
    )
    is_short = sum(map(blocks_undecided, lacking)) < memory.left_out
    return joined(memory, Memory(findings=lacking, loss="full" if is_short else None))
