"""Render the lens registry as a list, as descriptions, or as the reference page."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from lensgate.adapters.config.library import LensLibrary
from lensgate.domain.contract.terms import ContractLens
from lensgate.domain.errors import UsageError
from lensgate.domain.evaluation.records import GateRecord, records_of
from lensgate.domain.stakeholder.lens import StakeholderLens
from lensgate.domain.stakeholder.lens_rules import section
from lensgate.domain.text import suggest
from lensgate.domain.voting.profile import VotingLens
from lensgate.reports.evaluation.figures import hanging_indent
from lensgate.reports.evaluation.records import gate_summary, record_line, record_row
from lensgate.reports.safe import inert_json, plain

Lens = StakeholderLens | VotingLens | ContractLens

_PANELS = {
    "stakeholder": "Each searches a change for institutional failures. Run one with `review --lens NAME`.",
    "voting": "Each puts one question to a finding, and yes means keep. A profile's `lenses` chooses them.",
    "contract": "Each judges the whole change under `review --contract FILE`. `contract.lenses` chooses them.",
}
_STATUS = {
    "READY": "may be named, recommended or mandated",
    "DRAFT": "runs only when named, with --lens-draft",
    "DEFERRED": "never runs",
}


class LensEntry(NamedTuple):
    name: str
    panel: str
    file: str | None
    """The project file that defines the lens, or None if it is built in."""
    lens: Lens
    records: Sequence[GateRecord]

    @property
    def aliases(self) -> tuple[str, ...]:
        return self.lens.cli_aliases if isinstance(self.lens, StakeholderLens) else ()


def lens_entries(library: LensLibrary, records: Sequence[GateRecord] = ()) -> list[LensEntry]:
    files = {key: source.name for key, source in library.project_files.items()}
    by_status = sorted(library.stakeholder.items(), key=lambda item: list(_STATUS).index(item[1].status))
    panels: dict[str, Mapping[str, Lens]] = {
        "stakeholder": dict(by_status),
        "voting": library.voting,
        "contract": library.contract,
    }
    return [
        LensEntry(name, panel, files.get((panel, name)), lens, records_of(records, panel, name))
        for panel in panels
        for name, lens in panels[panel].items()
    ]


def find_lenses(known: Sequence[LensEntry], name: str) -> list[LensEntry]:
    """Return every lens with this name or alias, since lenses of different panels may share one."""
    if found := [entry for entry in known if name.lower() in map(str.lower, (entry.name, *entry.aliases))]:
        return found
    raise UsageError(f"There is no lens named {name!r}.", suggest(name, (entry.name for entry in known)))


def render_list(known: Sequence[LensEntry], format: str) -> str:
    if format == "json":
        return _json(known)
    if format == "markdown":
        return plain(_reference(known))
    lines = []
    for panel, about in _PANELS.items():
        members = [entry for entry in known if entry.panel == panel]
        width = max(len(entry.name) for entry in members)
        lines += [f"{panel.capitalize()} lenses", about, ""]
        for entry in members:
            status = f"{entry.lens.status:<10}" if isinstance(entry.lens, StakeholderLens) else ""
            notes = [f"(alias: {alias})" for alias in entry.aliases] + ([f"({entry.file})"] if entry.file else [])
            lines.append(hanging_indent(f"  {entry.name:<{width}}  {status}", " ".join([entry.lens.summary, *notes])))
        lines.append("")
    return plain("\n".join([*lines, "For more about one: lensgate lenses describe NAME"]))


def render_descriptions(found: Sequence[LensEntry], format: str) -> str:
    if format == "json":
        return _json(found)
    blocks = []
    for entry in found:
        blocks.append(f"{entry.name} ({entry.panel} lens)\n{hanging_indent('', entry.lens.summary)}".strip())
        blocks += [f"{title}\n{_reflowed(text)}" for title, text in _texts(entry).items()]
        blocks.append("\n".join(hanging_indent(f"{label:<19}", fact) for label, fact in _facts(entry)))
    return plain("\n\n".join(blocks))


def _reflowed(text: str) -> str:
    """Indent and re-wrap Markdown paragraphs and list items."""
    pieces = re.split(r"\n(?=\n| *(?:[-*]|\d+\.) )|(?<=\n)\n", text)
    items = (re.split(r"(?<=^[-*] )", " ".join(piece.split())) for piece in pieces)
    return "\n".join(hanging_indent("  " + "".join(bullet), words) for *bullet, words in items)


def _texts(entry: LensEntry) -> dict[str, str]:
    lens = entry.lens
    if isinstance(lens, VotingLens):
        return {"Question": lens.question}
    if isinstance(lens, ContractLens):
        return {"Focus": lens.focus}
    return {
        "Objective": section(lens.prompt, "Objective") or lens.summary,
        "When to use it": section(lens.prompt, "When I use this lens") or "The lens's file does not say.",
    }


def _facts(entry: LensEntry) -> list[tuple[str, str]]:
    lens = entry.lens
    origin = ("Defined in", entry.file or "lensgate (built in)")
    if not isinstance(lens, StakeholderLens):
        return [("Use", _PANELS[entry.panel]), *_gate_facts(entry), origin]
    facts = {
        "Status": f"{lens.status}: {_STATUS[lens.status]}",
        "Aliases": _code_list(lens.cli_aliases),
        "Reads": _code_list(lens.primary_skill + lens.supported_skills),
        "Requires": _code_list(lens.required_artifacts + lens.required_context),
        "Also uses": _code_list(lens.optional_artifacts + lens.optional_context),
        "Recommended for": _code_list(lens.invocation_triggers.path_globs + lens.invocation_triggers.semantic_triggers),
        "Severities": _code_list(lens.severity),
        "Ranking": lens.ranking,
        "Thresholds": _code_list((lens.evidence_threshold, lens.materiality_threshold)),
        "Escalation": _code_list((lens.escalation_policy,)),
        "Safety directive": lens.safety_directive or "",
        "Scope": lens.scope_disclaimer,
    }
    return [*((label, fact) for label, fact in facts.items() if fact), *_gate_facts(entry), origin]


def _gate_facts(entry: LensEntry) -> list[tuple[str, str]]:
    if isinstance(entry.lens, ContractLens):
        return []
    current = entry.name, entry.lens.version
    labels = {"yours": "Your record", "shipped": "Shipped record"}
    records = [(labels[record.source], record_line(record, *current)) for record in entry.records]
    return [("Evaluation gate", gate_summary(entry.records, *current)), *records]


def _code_list(words: Sequence[str]) -> str:
    return ", ".join(f"`{word}`" for word in words)


def _json(known: Sequence[LensEntry]) -> str:
    rows = []
    for entry in known:
        row: dict[str, object] = {"name": entry.name, "panel": entry.panel, "file": entry.file}
        row |= entry.lens.model_dump(mode="json", exclude={"id", "lens", "prompt"})
        if isinstance(entry.lens, StakeholderLens):
            objective, when = _texts(entry).values()
            row |= {"objective": objective, "when_to_use": when}
        if not isinstance(entry.lens, ContractLens):
            current = entry.name, entry.lens.version
            row["evaluation_gate"] = gate_summary(entry.records, *current)
            row["gate_records"] = [record_row(record, *current) for record in entry.records]
        rows.append(row)
    return inert_json({"schema_version": 1, "lenses": rows})


def _reference(known: Sequence[LensEntry]) -> str:
    blocks = [
        "# Lens reference",
        "Generated from the lens files by `lensgate lenses list --format markdown > docs/lenses.md`.",
    ]
    for panel, about in _PANELS.items():
        blocks += [f"## {panel.capitalize()} lenses", about]
        for entry in (entry for entry in known if entry.panel == panel):
            blocks += [f"### {entry.name}", entry.lens.summary]
            if panel == "stakeholder":
                blocks += [f"**{title}.** {text}" for title, text in _texts(entry).items()]
                rows = (f"| {label} | {_cell(fact)} |" for label, fact in _facts(entry))
                blocks.append("\n".join(["| Property | Value |", "|---|---|", *rows]))
            else:
                blocks += map(_fenced, _texts(entry).values())
    return "\n\n".join(filter(None, blocks)) + "\n"


def _cell(text: str) -> str:
    return " ".join(text.split()).replace("|", "\\|")


def _fenced(text: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}text\n{text}\n{fence}"
