"""What the finders and the voters asked to see."""

from collections.abc import Mapping

from lensgate.domain.result import ProfileRun
from lensgate.domain.voting.lookups import LookupResult
from lensgate.reports.content.blocks import Item, Section, View, listed
from lensgate.reports.content.words import place, sentence, series


def finder_lookups_section(profiles: Mapping[str, ProfileRun], view: View) -> Section:
    items = [
        Item(f"The {name} finder", details=list(map(describe_lookup, dict.fromkeys(run.lookups))))
        for name, run in profiles.items()
        if run.lookups and view.explain
    ]
    return Section("lookups", "Look-ups", listed(items, view))


def describe_lookup(lookup: LookupResult) -> str:
    asked = {"definition": "the definition of", "uses": "the uses of", "search": "the text", "lines": "the lines"}
    places = [f"`{place(each.path, each.start, each.end)}`" for each in lookup.excerpts]
    served = " ".join(map(sentence, filter(None, [series(places, limit=len(places)), lookup.note])))
    return (
        f"Looked up {asked[lookup.kind]} `{lookup.query}`{' (cut)' if lookup.cut else ''}: {served or 'nothing found.'}"
    )
