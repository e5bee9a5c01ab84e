"""How the stakeholder lenses were chosen, what they were given, and how each run went."""

from lensgate.domain.stakeholder.plan import ContextItem
from lensgate.domain.stakeholder.result import LensRun, StakeholderResult
from lensgate.reports.content.blocks import Item, Section, Tone, View, facts, listed
from lensgate.reports.content.words import count, sentence, series, spoken

_ROUTING = {
    "mandatory": "mandatory rules only",
    "named": "named with `--lens`",
    "recommended": "recommended by their triggers",
    "all": "every ready lens",
}


def lens_runs_section(panel: StakeholderResult | None, view: View) -> Section:
    if panel is None:
        return Section("lenses", "Stakeholder lenses", [])
    policy = spoken(panel.mandatory_policy) + (f": {panel.bypass.reason}" if panel.bypass else "")
    ran = any(lens.bundles or lens.has_result for lens in panel.lenses)
    about = facts(
        ("Routing", _ROUTING[panel.routing]),
        ("Mandatory policy", policy),
        ("Context", ", ".join(map(_context, panel.context)) or "none supplied"),
        ("Ambient context", "none inherited: each lens was sent only its own bundle" if ran else ""),
    )
    items = [_lens(lens, view) for lens in panel.lenses]
    return Section("lenses", "Stakeholder lenses", [*listed(items, view._replace(limit=None)), about])


def _context(item: ContextItem) -> str:
    return f"{item.name} ({spoken(item.provenance)}{f', {item.path}' if item.path else ''})"


def _lens(lens: LensRun, view: View) -> Item:
    isolation = {"tool-free": "tool-free", "behavioral": "isolation not enforced", None: ""}[lens.isolation]
    about = filter(None, ["mandatory" if lens.mandatory else "optional", lens.model, isolation])
    omitted, more = view.bound([f"{each.path or each.name} ({each.reason})" for each in lens.omissions])
    details = [
        f"Selected: {'; '.join(lens.reasons)}" if lens.reasons else "",
        # Without a result, the gap has already said this.
        lens.detail if lens.has_result or view.explain else "",
        f"Lacks {series(lens.missing_required)}" if lens.missing_required else "",
        f"Optional, and not supplied: {series(lens.missing_optional)}" if lens.missing_optional else "",
        lens.why_insufficient if lens.bundles else "",
        _set_aside(lens),
        *(lens.validation_errors if view.explain else ()),
        "Its first output was unsafe and was discarded" if lens.safety == "passed_on_retry" else "",
        lens.disclaimer,
    ]
    tone: Tone = "good" if lens.status == "NO_MATERIAL_FINDINGS" else "quiet" if lens.has_result else "warn"
    return Item(
        f"{lens.lens} ({', '.join(about)})",
        spoken(lens.status),
        tone,
        details=[*map(sentence, filter(None, details)), *(["Left out of its bundle:"] if lens.omissions else [])],
        names=omitted,
        more_names=more,
    )


def _set_aside(lens: LensRun) -> str:
    counts = [
        lens.rejected and f"{lens.rejected} rejected",
        lens.below_threshold and f"{lens.below_threshold} below its thresholds",
        lens.beyond_limit and f"{lens.beyond_limit} beyond the first five",
        lens.malformed_lines and count(lens.malformed_lines, "malformed line"),
    ]
    said = ", ".join(str(part) for part in counts if part)
    return f"Output set aside: {said}" if said else ""
