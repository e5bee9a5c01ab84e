"""Tasks in a Markdown file: TODOS.md, or a plan."""

import os
from contextlib import suppress
from pathlib import Path

from lensgate.adapters.store.home import locked
from lensgate.domain.errors import LensgateError, UsageError
from lensgate.domain.job import Job
from lensgate.domain.masking import mask
from lensgate.domain.text import decode, split_lines, wide_encoding
from lensgate.domain.todos import task_rows, todo_marker


def append_task(path: Path, root: Path, item: str, key: str) -> bool:
    """Append a task, or return False if the file has it already. Existing content is never rewritten."""
    try:
        target = _resolve_links(path, root)
        with locked("tasks", wait_s=30), target.open("a+b", buffering=0) as file:
            file.seek(0)
            data = file.readall()
            text = decode(data)
            if todo_marker(key) in text:
                return False
            addition = (_separator(text) + item).replace("\n", "\r\n" if "\r\n" in text else "\n")
            rest = memoryview(addition.encode(_encoding(data)))
            try:
                while rest:
                    rest = rest[file.write(rest) :]
            except OSError:
                file.truncate(len(data))
                raise
    except OSError as error:
        remedy = "Check its permissions and the disk."
        raise LensgateError(f"Could not write {path}: {error.strerror}.", remedy) from None
    return True


def _resolve_links(path: Path, root: Path) -> Path:
    """Resolve symlinks. A branch can commit one, so it may lead only to a repository file with the same suffix."""
    target, root = Path(os.path.realpath(path)), root.resolve()
    if path.is_relative_to(root) and target != path:
        inside = target.is_relative_to(root) and ".git" not in map(str.lower, target.relative_to(root).parts)
        if not inside or target.suffix != path.suffix:
            message = f"{path} is, or is behind, a symbolic link that leads to {target}."
            raise LensgateError(message, "Put an ordinary file in its place.")
    if target.exists() and not target.is_file():
        raise LensgateError(f"{path} is not a file.", "Put an ordinary file in its place.")
    return target


def _separator(text: str) -> str:
    """Return the newlines that end the last line and, unless it is a task, leave a blank one."""
    lines = split_lines(text)
    if not lines:
        return ""
    apart = lines[-1].strip() and len(lines) - 1 not in task_rows(lines)
    return ("" if text.endswith("\n") else "\n") + ("\n" if apart else "")


def _encoding(data: bytes) -> str:
    """Return the file's encoding, in a form that writes no second byte order mark."""
    wide = wide_encoding(data)
    if wide in ("utf-16", "utf-32"):
        return wide + ("-le" if data.startswith(b"\xff\xfe") else "-be")
    return wide or "utf-8"


def reviewed_plan(job: Job | None, root: Path) -> Path:
    """Return the reviewed plan's path, checked by its text, since a run keeps only the name of an external plan."""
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
