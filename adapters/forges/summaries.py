"""Our summary comment on a request, and the record that it carries."""

from collections.abc import Iterable

from lensgate.adapters.forges.forge import Forge
from lensgate.domain.forge.markers import Sighting, SummaryMarker, marker_of
from lensgate.domain.forge.request import Comment


def own_summaries(forge: Forge, comments: Iterable[Comment]) -> list[Comment]:
    """Oldest first. There is one, unless two first runs raced."""
    ours = (each for each in comments if not each.on_line and each.author.id == forge.me.id)
    return [each for each in ours if marker_of(each.body, SummaryMarker)]


def recorded_sightings(forge: Forge, summaries: list[Comment]) -> tuple[Sighting, ...]:
    """Nothing if someone else has edited the summary: they could have tied an old accept to new code."""
    if not summaries or forge.last_editor(summaries[0]) not in (None, forge.me.id):
        return ()
    marker = marker_of(summaries[0].body, SummaryMarker)
    return marker.sightings if marker else ()
