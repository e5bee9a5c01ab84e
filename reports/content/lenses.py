"""The stakeholder sections: how each lens ran and what it found. Shared evidence is never shown as corroboration."""

from collections.abc import Sequence

from lensgate.domain.stakeholder.findings import Cluster, LensFinding, Synthesis
from lensgate.domain.stakeholder.plan import ContextItem
from lensgate.domain.stakeholder.result import LensRun, StakeholderResult
from lensgate.reports.content.blocks import Block, Card, Item, Note, Section, Tone, View, facts, listed
from lensgate.reports.content.findings import describe_decision, is_cleared, lens_code
from lensgate.reports.content.words import count, humanise, place, sentence, series

_ROUTING = {
    "mandatory": "mandatory rules only",
    "named": "named with `--lens`",
    "recommended": "recommended by their triggers",
    "all": "every ready lens",
}


def lens_finding_sections(panel: StakeholderResult | None, view: View) -> list[Section]:
    if panel is None or not view.stakeholder:
        return []
    top, _ = view.truncate(top_findings(panel))
    shown = {finding.finding_id for group in top for finding in group}
    rest = [finding for finding in panel.findings if finding.finding_id not in shown]
    clusters = {cluster.cluster_id: cluster for cluster in panel.clusters}
    blocks: list[Block] = [
        _cluster_card(cluster, group, view)
        if (cluster := clusters.get(group[0].evidence_cluster_id or ""))
        else lens_card(group[0], view)
        for group in top
    ]
    if view.limit is None:
        blocks += [lens_card(finding, view) for finding in rest]
    else:
        blocks += listed([_brief(finding) for finding in sorted(rest, key=lambda each: not each.gating)], view)
    opposed = [
        Item(f"`{c.control_or_asset}`: one finding says {c.effects[0]}, the other {c.effects[1]}.", names=c.finding_ids)
        for c in panel.contradictions
    ]
    return [
        Section("stakeholder", "Stakeholder findings, to investigate", blocks),
        Section("contradictions", "Contradictions", listed(opposed, view._replace(limit=None))),
        Section("synthesis", "Synthesis", _synthesis(panel, view)),
    ]


def top_findings(panel: StakeholderResult) -> list[list[LensFinding]]:
    """Return the findings to show in full: each whole cluster, and each lens's first other uncleared finding."""
    places: dict[tuple[str, str], list[LensFinding]] = {}
    for finding in panel.findings:
        if finding.evidence_cluster_id:
            places.setdefault(("cluster", finding.evidence_cluster_id), []).append(finding)
        elif not is_cleared(finding):
            places.setdefault(("lens", finding.lens), [finding])
    return list(places.values())


def lens_card(finding: LensFinding, view: View, *, with_code: bool = True) -> Card:
    rows = [
        ("Evidence", finding.evidence.description),
        *((humanise(name).capitalize(), value) for name, value in finding.middle_fields.items() if view.explain),
        ("Action", finding.recommended_action),
        ("Proof needed", finding.required_proof),
        ("Basis", f"{humanise(finding.evidence_strength)} evidence, {humanise(finding.inference_status)}"),
        ("Confidence", _confidence(finding) if view.explain else ""),
        ("Caution", "A specialist must validate this." if finding.needs_specialist else ""),
        ("Decision", describe_decision(finding.decision)),
        ("Id", finding.finding_id),
    ]
    tags = [
        finding.lens,
        humanise(finding.severity),
        f"{humanise(finding.decision_impact)} impact",
        humanise(finding.urgency).replace(" ", "-"),
    ]
    blocks = [*(lens_code(finding, view) if with_code else ()), facts(*rows)]
    where = lens_place(finding) if with_code else ""
    return Card(*_label_and_tone(finding), finding.stakeholder_frame, where, tags, blocks)


def lens_place(finding: LensFinding) -> str:
    cited = finding.evidence
    named = place(cited.path, cited.line, cited.end_line) or ", ".join(cited.paths or ())
    return named or cited.policy_ref or cited.scope or ""


def _cluster_card(cluster: Cluster, members: Sequence[LensFinding], view: View) -> Card:
    remedy = "They ask for the same remedy." if cluster.converges else "They ask for different remedies."
    return Card(
        "shared evidence",
        "bad" if any(finding.gating for finding in members) else "warn",
        f"{series(cluster.lenses)} cite the same evidence. {remedy}",
        lens_place(members[0]),
        [count(len(members), "finding"), *(["contradiction"] if "CONTRADICTION" in cluster.tags else [])],
        [*lens_code(members[0], view), *(lens_card(finding, view, with_code=False) for finding in members)],
    )


def _label_and_tone(finding: LensFinding) -> tuple[str, Tone]:
    if finding.gating:
        return "blocking", "bad"
    return ("cleared", "quiet") if is_cleared(finding) else ("investigate", "warn")


def _confidence(finding: LensFinding) -> str:
    return (
        f"{finding.confidence_evidence_exists} that the evidence exists, "
        f"{finding.confidence_interpretation_correct} that it is read correctly, "
        f"{finding.confidence_consequence_material} that the consequence matters"
    ).lower()


def _brief(finding: LensFinding) -> Item:
    about = f"{finding.finding_id} · {humanise(finding.decision_impact)} impact"
    details = list(filter(None, [about, describe_decision(finding.decision)]))
    return Item(finding.stakeholder_frame, *_label_and_tone(finding), lens_place(finding), details)


def _synthesis(panel: StakeholderResult, view: View) -> list[Block]:
    if panel.synthesis_error:
        return [Note(f"Set aside, and the findings stand: {panel.synthesis_error}", "warn")]
    return listed(_synthesis_items(panel.synthesis), view) if panel.synthesis else []


def _synthesis_items(made: Synthesis) -> list[Item]:
    steps = sorted(made.sequencing, key=lambda step: step.order)
    return [
        *(Item(d.decision, "decide", "warn", names=d.finding_ids) for d in made.decisions_required),
        *(
            Item(t.tension, "tension", "warn", details=[f"To decide: {t.decision}"], names=t.finding_ids)
            for t in made.tensions
        ),
        *(Item(s.action, f"step {s.order}", names=s.finding_ids) for s in steps),
        *(Item(p.primitive, "shared", details=[p.rationale], names=p.finding_ids) for p in made.shared_primitives),
        *(Item(c.constraint, "constraint", names=c.finding_ids) for c in made.reinforcing_constraints),
    ]


def lens_runs_section(panel: StakeholderResult | None, view: View) -> Section:
    if panel is None:
        return Section("lenses", "Stakeholder lenses", [])
    policy = humanise(panel.mandatory_policy) + (f": {panel.bypass.reason}" if panel.bypass else "")
    ran = any(lens.bundles or lens.has_result for lens in panel.lenses)
    about = facts(
        ("Routing", _ROUTING[panel.routing]),
        ("Mandatory policy", policy),
        ("Context", ", ".join(map(_context, panel.context)) or "none supplied"),
        ("Ambient context", "none inherited: each lens was sent only its own bundle" if ran else ""),
    )
    items = [_lens_item(lens, view) for lens in panel.lenses]
    return Section("lenses", "Stakeholder lenses", [*listed(items, view._replace(limit=None)), about])


def _context(item: ContextItem) -> str:
    return f"{item.name} ({humanise(item.provenance)}{f', {item.path}' if item.path else ''})"


def _lens_item(lens: LensRun, view: View) -> Item:
    isolation = {"tool-free": "tool-free", "behavioral": "isolation not enforced", None: ""}[lens.isolation]
    about = filter(None, ["mandatory" if lens.mandatory else "optional", lens.model, isolation])
    omitted, more = view.truncate([f"{each.path or each.name} ({each.reason})" for each in lens.omissions])
    details = [
        f"Selected: {'; '.join(lens.reasons)}" if lens.reasons else "",
        # Without a result, the gap has already said this.
        lens.detail if lens.has_result or view.explain else "",
        f"Lacks {series(lens.missing_required)}" if lens.missing_required else "",
        f"Optional, and not supplied: {series(lens.missing_optional)}" if lens.missing_optional else "",
        lens.why_insufficient if lens.bundles else "",
        _describe_dropped(lens),
        *(lens.validation_errors if view.explain else ()),
        "Its first output was unsafe and was discarded" if lens.safety == "passed_on_retry" else "",
        lens.disclaimer,
    ]
    tone: Tone = "good" if lens.status == "NO_MATERIAL_FINDINGS" else "quiet" if lens.has_result else "warn"
    return Item(
        f"{lens.lens} ({', '.join(about)})",
        humanise(lens.status),
        tone,
        details=[*map(sentence, filter(None, details)), *(["Left out of its bundle:"] if lens.omissions else [])],
        names=omitted,
        more_names=more,
    )


def _describe_dropped(lens: LensRun) -> str:
    counts = [
        lens.rejected and f"{lens.rejected} rejected",
        lens.below_threshold and f"{lens.below_threshold} below its thresholds",
        lens.beyond_limit and f"{lens.beyond_limit} beyond the first five",
        lens.malformed_lines and count(lens.malformed_lines, "malformed line"),
    ]
    said = ", ".join(str(part) for part in counts if part)
    return f"Output set aside: {said}" if said else ""
