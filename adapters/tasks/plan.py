"""Finding the plan that a run reviewed."""

from contextlib import suppress
from pathlib import Path

from lensgate.domain.errors import UsageError
from lensgate.domain.job import Job
from lensgate.domain.masking import mask
from lensgate.domain.text import decode, split_lines


def reviewed_plan(job: Job | None, root: Path) -> Path:
    """A run keeps only the name of a plan from outside the repository, so the text must show that this is the one."""
    remedy = "Name the plan with --plan FILE."
    if job is None or job.change.origin.source != "plan":
        raise UsageError("`todo_target` is plan_file, and no plan was reviewed on this machine in this run.", remedy)
    (plan,) = job.change.files
    path = root / plan.path
    reviewed = {line.text.strip() for line in plan.lines()} - {""}
    with suppress(OSError):
        lines = split_lines(mask(decode(path.read_bytes()))) if path.is_file() else []
        if 2 * len(reviewed.intersection(map(str.strip, lines))) > len(reviewed):
            return path
    raise UsageError(f"The reviewed plan is not at {path}, or most of it has changed.", remedy)
