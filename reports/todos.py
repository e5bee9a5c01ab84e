"""Render a to-do as Markdown. A finding's text is untrusted, so it is masked and escaped."""

from lensgate.domain.masking import mask
from lensgate.domain.todos import Task, todo_marker
from lensgate.domain.triage import AnyFinding, id_of
from lensgate.domain.voting.findings import Finding
from lensgate.reports.content.findings import finding_place, other_place
from lensgate.reports.content.lenses import lens_place
from lensgate.reports.content.words import clip, sentence
from lensgate.reports.safe_markdown import code_span, inline

_LONGEST = 1000


def todo_title(todo: Task, length: int = 120) -> str:
    first = todo.findings[0]
    labels = [
        first.severity if isinstance(first, Finding) else None,
        "fix now" if todo.disposition == "fix_now" else "",
    ]
    label = ", ".join(filter(None, labels)).capitalize()
    return (f"{label}: " if label else "") + _escaped(_remedy(first), length)


def todo_item(todo: Task) -> str:
    """Return a checklist item, with the marker that identifies the to-do later."""
    return f"- [ ] {_headline(todo)} {todo_marker(todo.key)}\n" + "".join(f"  - {row}\n" for row in _details(todo))


def todo_line(todo: Task) -> str:
    """Return the to-do as one line, for a pull request's checklist."""
    return " · ".join([_headline(todo), *_details(todo)])


def todo_body(todo: Task) -> str:
    """Return the body of the to-do's issue."""
    return f"{_headline(todo)}\n\n" + "".join(f"- {row}\n" for row in _details(todo))


def claim_of(finding: AnyFinding) -> str:
    return finding.summary if isinstance(finding, Finding) else finding.stakeholder_frame


def place_of(finding: AnyFinding) -> str:
    return finding_place(finding) if isinstance(finding, Finding) else lens_place(finding)


def _remedy(finding: AnyFinding) -> str:
    """Return the finding's recommendation, or its claim if a scanner recommended nothing."""
    return (finding.recommendation if isinstance(finding, Finding) else finding.recommended_action) or claim_of(finding)


def _headline(todo: Task) -> str:
    return f"{todo_title(todo, _LONGEST)} ({code_span(clip(mask(place_of(todo.findings[0])), 200))})"


def _details(todo: Task) -> list[str]:
    rows = [
        f"{inline(each.profile if isinstance(each, Finding) else each.lens)}: {_escaped(sentence(claim_of(each)))} "
        f"({code_span(id_of(each))})"
        for each in todo.findings
    ]
    places = dict.fromkeys(other_place(each) for each in todo.findings if isinstance(each, Finding) and each.also_at)
    rows += [f"Also at {code_span(clip(mask(each), 200))}" for each in places]
    return [*rows, f"Note: {_escaped(todo.reason)}"] if todo.reason else rows


def _escaped(text: str, length: int = _LONGEST) -> str:
    return inline(clip(mask(text), length))
