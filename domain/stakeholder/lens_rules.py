"""Parse and validate stakeholder lenses. The caller adds the file name to each problem."""

import re
from collections.abc import Iterable, Iterator

from lensgate.domain.errors import Problem
from lensgate.domain.stakeholder.lens import CONTEXT_FIELDS, StakeholderLens
from lensgate.domain.text import suggest, template_variables

# The command line's own words, and the roles that share `models` with the lenses.
RESERVED_NAMES = ("list", "describe", "all", "recommended", "default", "safety", "synthesis", "finder")
TRIGGER_KINDS = ("pr_label", "file_metadata", "user_declared")
READY_SECTIONS = ("When I use this lens", "Objective", "Search strategy", "Lens-specific output fields")
READY_SEVERITIES = 5

_HEADING = re.compile(r"^(#{1,6})[ \t]+(.+)$", re.MULTILINE)
_PERSONA = re.compile(
    r"\b(?:(?:pretend|assume|imagine) (?:that )?you(?: are|['\u2019]re)|pretend to be|act as"
    r"|you(?: are|['\u2019]re) an? [^.!?]{0,80}?\breviewing)\b",
    re.IGNORECASE,
)


def markers(name: str) -> tuple[str, str]:
    return f"==== LENS PROMPT START | {name} ====", f"==== LENS PROMPT END | {name} ===="


def prompt_between_markers(body: str, name: str) -> str | None:
    """Return the prompt, or None unless each marker occurs once, on its own line, in order, with text between."""
    lines = body.split("\n")
    bare = [line.strip() for line in lines]
    start, end = markers(name)
    if bare.count(start) != 1 or bare.count(end) != 1:
        return None
    return "\n".join(lines[bare.index(start) + 1 : bare.index(end)]).strip() or None


def section(prompt: str, title: str) -> str:
    """Return the text under a Markdown heading, down to the next of the same or a higher rank, or ""."""
    headings = _HEADING.finditer(prompt)
    for heading in headings:
        if heading[2].strip(" \t#:").casefold() == title.casefold():
            end = next((later.start() for later in headings if len(later[1]) <= len(heading[1])), None)
            return prompt[heading.end() : end].strip()
    return ""


def lens_problems(lens: StakeholderLens) -> Iterator[Problem]:
    for index, trigger in enumerate(lens.invocation_triggers.semantic_triggers):
        kind, _, value = trigger.partition("=")
        key = f"invocation_triggers.semantic_triggers[{index}]"
        if kind not in TRIGGER_KINDS:
            yield Problem("", key, f"`{kind}` is not a kind of trigger.", suggest(kind, TRIGGER_KINDS))
        elif not value.strip():
            yield Problem("", key, "The trigger has no value.", f"Write `{kind}=VALUE`.")
    for key in ("required_context", "optional_context"):
        for field in getattr(lens, key):
            if field not in CONTEXT_FIELDS:
                remedy = f"{suggest(field, CONTEXT_FIELDS)} Anything else is an artifact."
                yield Problem("", key, f"`{field}` is not a context field.", remedy)
    prose = "\n".join((lens.summary, lens.ranking, lens.safety_directive or "", lens.prompt))
    if persona := _PERSONA.search(" ".join(prose.split())):
        remedy = "Say what to look for and what counts as proof, not who to be."
        yield Problem("", "", f'"{persona[0]}" casts the model as a stakeholder.', remedy)
    for name in sorted(template_variables(lens.prompt)):
        yield Problem("", "", f"Nothing fills the placeholder `{{{{{name}}}}}`.", "Write the text out.")
    if lens.status == "READY":
        yield from _readiness_problems(lens)


def _readiness_problems(lens: StakeholderLens) -> Iterator[Problem]:
    def lacks(key: str, what: str, remedy: str) -> Problem:
        return Problem("", key, f"A READY lens needs {what}.", f"{remedy}, or set `status: DRAFT`.")

    if "review" not in lens.primary_skill + lens.supported_skills:
        yield lacks("supported_skills", "to support `review`", "Add it")
    if len(lens.severity) != READY_SEVERITIES:
        yield lacks("severity", f"exactly five severities, and this has {len(lens.severity)}", "List five")
    if lens.autofix_policy != "ask_always":
        yield lacks("autofix_policy", "`ask_always`", "Set it")
    for title in READY_SECTIONS:
        if not section(lens.prompt, title):
            yield lacks("", f"the section `{title}`", f"Write it under `## {title}`, between the markers")


def name_problems(lenses: Iterable[StakeholderLens]) -> Iterator[tuple[str, Problem]]:
    """Yield (lens, problem) for each reserved or duplicate name. Of two that collide, the later is at fault."""
    owners: dict[str, str] = {}
    for lens in lenses:
        for key, name in [("lens", lens.lens), *(("cli_aliases", alias) for alias in lens.cli_aliases)]:
            if name in RESERVED_NAMES:
                yield lens.lens, Problem("", key, f"`{name}` is reserved.", "Choose another name.")
            elif name in owners:
                message = f"`{name}` already names the lens {owners[name]}."
                yield lens.lens, Problem("", key, message, "Choose another name.")
            owners.setdefault(name, lens.lens)


def by_any_name(lenses: Iterable[StakeholderLens]) -> dict[str, StakeholderLens]:
    return {name: lens for lens in lenses for name in (lens.lens, *lens.cli_aliases)}
