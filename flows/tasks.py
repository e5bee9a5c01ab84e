"""Creating a task at the project's `todo_target`."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

from lensgate.adapters.tasks.files import append_task
from lensgate.adapters.tasks.plan import reviewed_plan
from lensgate.domain.errors import LensgateError, UsageError
from lensgate.domain.tasks import TODOS, Task
from lensgate.flows.desk import Desk
from lensgate.reports.tasks import task_body, task_item, task_line, task_title

if TYPE_CHECKING:
    from lensgate.adapters.forges.forge import Forge


@dataclass(frozen=True)
class TaskPlace:
    """What the user says about the target, where the run does not."""

    plan: Path | None = None
    request: int | None = None


class TaskReport(NamedTuple):
    task: Task
    status: Literal["added", "known", "on_forge", "no_target", "failed"]
    detail: str = ""
    """A file, a URL, or what went wrong."""


def create_task(desk: Desk, task: Task, place: TaskPlace) -> TaskReport:
    try:
        return _create(desk, task, place)
    except LensgateError as error:
        return TaskReport(task, "failed", str(error))


def _create(desk: Desk, task: Task, place: TaskPlace) -> TaskReport:
    root = (desk.root or Path.cwd()).resolve()
    match desk.todo_target:
        case "issue":
            return TaskReport(task, "on_forge", _forge(desk).create_issue(task_title(task), task_body(task), task.key))
        case "pr_checklist":
            forge = _forge(desk)
            url = forge.add_checklist_item(place.request or _request(desk, forge), task_line(task), task.key)
            return TaskReport(task, "on_forge", url)
        case "plan_file":
            path = Path(os.path.normpath(place.plan.absolute())) if place.plan else reviewed_plan(desk.job(), root)
            if not path.exists():
                raise UsageError(f"The plan {path} does not exist.", "Check the path given to --plan.")
        case None if not os.path.lexists(root / TODOS):
            return TaskReport(task, "no_target")
        case _:
            path = root / TODOS
    added = append_task(path, root, task_item(task), task.key)
    return TaskReport(
        task, "added" if added else "known", str(path.relative_to(root) if root in path.parents else path)
    )


def _forge(desk: Desk) -> "Forge":
    from lensgate.adapters.forges.connect import forge_for

    remote = desk.repo.remote_url() if desk.repo else None
    if remote is None:
        raise UsageError("This `todo_target` needs a forge, and there is no remote.", "Add one, or use todos_md.")
    return forge_for(remote)


def _request(desk: Desk, forge: "Forge") -> int:
    origin = desk.result.meta.origin
    if origin.request:
        return origin.request
    numbers = [each.number for each in forge.open_requests() if each.head == origin.head]
    if len(numbers) != 1:
        raise UsageError(f"{len(numbers)} open requests are at the reviewed commit.", "Name the request with --pr N.")
    return numbers[0]
