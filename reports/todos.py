"""A task as Markdown. A finding's text came from a model or another machine, so it is masked and made inert."""

from lensgate.domain.masking import mask
from lensgate.domain.todos import Task, marker
from lensgate.domain.triage import AnyFinding, id_of
from lensgate.domain.voting.findings import Finding
from lensgate.reports.content.findings import finding_place
from lensgate.reports.content.lenses import lens_place
from lensgate.reports.content.words import clip, sentence
from lensgate.reports.safe_markdown import code_span, inline

_LONGEST = 1000


def task_title(task: Task, length: int = 120) -> str:
    return ("Fix now: " if task.disposition == "fix_now" else "") + _text(_remedy(task.findings[0]), length)


def task_item(task: Task) -> str:
    """An item of a task list, with the mark by which it is known again."""
    return f"- [ ] {_headline(task)} {marker(task.key)}\n" + "".join(f"  - {row}\n" for row in _details(task))


def task_line(task: Task) -> str:
    """For a request's checklist, where an item is one line."""
    return " · ".join([_headline(task), *_details(task)])


def task_body(task: Task) -> str:
    """For an issue."""
    return f"{_headline(task)}\n\n" + "".join(f"- {row}\n" for row in _details(task))


def claim_of(finding: AnyFinding) -> str:
    return finding.summary if isinstance(finding, Finding) else finding.stakeholder_frame


def place_of(finding: AnyFinding) -> str:
    return finding_place(finding) if isinstance(finding, Finding) else lens_place(finding)


def _remedy(finding: AnyFinding) -> str:
    """A scanner may recommend nothing."""
    return (finding.recommendation if isinstance(finding, Finding) else finding.recommended_action) or claim_of(finding)


def _headline(task: Task) -> str:
    return f"{task_title(task, _LONGEST)} ({code_span(clip(mask(place_of(task.findings[0])), 200))})"


def _details(task: Task) -> list[str]:
    rows = [
        f"{inline(each.profile if isinstance(each, Finding) else each.lens)}: {_text(sentence(claim_of(each)))} "
        f"({code_span(id_of(each))})"
        for each in task.findings
    ]
    return [*rows, f"Note: {_text(task.reason)}"] if task.reason else rows


def _text(text: str, length: int = _LONGEST) -> str:
    return inline(clip(mask(text), length))
