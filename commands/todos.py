"""Create a to-do at the project's `todo_target`."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

from lensgate.adapters.todos import append_task, reviewed_plan
from lensgate.commands.session import DecisionSession
from lensgate.domain.errors import LensgateError, UsageError
from lensgate.domain.todos import TODOS, Task
from lensgate.reports.todos import todo_body, todo_item, todo_line, todo_title

if TYPE_CHECKING:
    from lensgate.adapters.forges.forge import Forge


@dataclass(frozen=True)
class TodoPlace:
    """The plan or pull request that the user names, in place of the run's."""

    plan: Path | None = None
    request: int | None = None


class TodoReport(NamedTuple):
    todo: Task
    status: Literal["added", "known", "on_forge", "no_target", "failed"]
    detail: str = ""
    """A file, a URL, or what went wrong."""


def create_todo(session: DecisionSession, todo: Task, place: TodoPlace) -> TodoReport:
    try:
        return _create(session, todo, place)
    except LensgateError as error:
        return TodoReport(todo, "failed", str(error))


def _create(session: DecisionSession, todo: Task, place: TodoPlace) -> TodoReport:
    root = (session.root or Path.cwd()).resolve()
    match session.todo_target:
        case "issue":
            url = _forge(session, for_request=False).create_issue(todo_title(todo), todo_body(todo), todo.key)
            return TodoReport(todo, "on_forge", url)
        case "pr_checklist":
            forge = _forge(session, for_request=True)
            url = forge.add_checklist_item(place.request or _request_number(session, forge), todo_line(todo), todo.key)
            return TodoReport(todo, "on_forge", url)
        case "plan_file":
            path = Path(os.path.normpath(place.plan.absolute())) if place.plan else reviewed_plan(session.job(), root)
            if not path.exists():
                raise UsageError(f"The plan {path} does not exist.", "Check the path given to --plan.")
        case None if not os.path.lexists(root / TODOS):
            return TodoReport(todo, "no_target")
        case _:
            path = root / TODOS
    added = append_task(path, root, todo_item(todo), todo.key)
    shown = path.relative_to(root) if root in path.parents else path
    return TodoReport(todo, "added" if added else "known", str(shown))


def _forge(session: DecisionSession, *, for_request: bool) -> "Forge":
    from lensgate.adapters.forges.connect import forge_at
    from lensgate.adapters.forges.remotes import own_remote, requests_remote

    if session.repo is None or session.repo.remote_url() is None:
        raise UsageError("This `todo_target` needs a forge, and there is no remote.", "Add one, or use todos_md.")
    return forge_at((requests_remote if for_request else own_remote)(session.repo).site)


def _request_number(session: DecisionSession, forge: "Forge") -> int:
    origin = session.result.meta.origin
    if origin.request:
        return origin.request
    numbers = [each.number for each in forge.open_requests() if each.head == origin.head]
    if len(numbers) != 1:
        raise UsageError(f"{len(numbers)} open requests are at the reviewed commit.", "Name the request with --pr N.")
    return numbers[0]
