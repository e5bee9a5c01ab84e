"""Reading a request's memory from our comments. Only what our account wrote, and nobody else edited, counts."""

from collections.abc import Sequence

from lensgate.adapters.forges.forge import Forge, own_summaries
from lensgate.domain.forge.markers import SummaryMarker, marker_of
from lensgate.domain.forge.record import unpack
from lensgate.domain.forge.request import Comment
from lensgate.domain.forge.threads import own_threads
from lensgate.domain.voting.carrying import blocks_undecided, joined
from lensgate.domain.voting.memory import Memory


def recorded_memory(forge: Forge, number: int, comments: Sequence[Comment]) -> Memory | None:
    """Return what the summary records, and the findings of the open comments that it lacks.

    The summary is always written first. So any other sign of our review, with no intact summary, shows a loss.
    """

    def is_intact(comment: Comment) -> bool:
        return forge.last_editor(comment) in (None, forge.me.id)

    summaries, threads = own_summaries(forge, comments), own_threads(comments, forge.me)
    memory = None
    for summary in filter(is_intact, summaries):
        marker = marker_of(summary.body, SummaryMarker)
        found = unpack(marker.record) if marker and marker.record else Memory()
        memory = joined(memory, found or Memory(loss="edited"))
    if summaries:
        memory = memory or Memory(loss="edited")
    # Release 0.1.0, whose comments have no id, wrote the summary last.
    elif any(each.marker.id for each in threads) or forge.is_marked(number):
        if own_summaries(forge, now := forge.comments(number)):  # Another run has just posted the first review.
            return recorded_memory(forge, number, now)
        memory = Memory(loss="missing")
    elif threads:
        memory = Memory()
    else:
        return None
    opened = (each for each in threads if each.marker.state == "open")
    others = (each for each in opened if not any(map(each.is_about, memory.findings)))
    lacking = tuple(each.finding for each in others if is_intact(each.comment))
    is_short = sum(map(blocks_undecided, lacking)) < memory.left_out
    return joined(memory, Memory(findings=lacking, loss="full" if is_short else None))
