"""Tasks in a Markdown file: TODOS.md, or a plan."""

import os
from pathlib import Path

from lensgate.adapters.store.locks import locked
from lensgate.domain.errors import LensgateError
from lensgate.domain.tasks import marker, task_rows
from lensgate.domain.text import decode, split_lines, wide_encoding


def append_task(path: Path, root: Path, item: str, key: str) -> bool:
    """False if the file has the task already. What it holds is never rewritten."""
    try:
        target = _followed(path, root)
        with locked("tasks", wait_s=30), target.open("a+b", buffering=0) as file:
            file.seek(0)
            data = file.readall()
            text = decode(data)
            if marker(key) in text:
                return False
            addition = (_gap(text) + item).replace("\n", "\r\n" if "\r\n" in text else "\n")
            rest = memoryview(addition.encode(_encoding(data)))
            try:
                while rest:
                    rest = rest[file.write(rest) :]
            except OSError:
                file.truncate(len(data))
                raise
    except OSError as error:
        raise LensgateError(
            f"Could not write {path}: {error.strerror}.", "Check its permissions and the disk."
        ) from None
    return True


def _followed(path: Path, root: Path) -> Path:
    """A branch can commit a link, so one in the repository may lead only to a file of its kind there."""
    target, root = Path(os.path.realpath(path)), root.resolve()
    if path.is_relative_to(root) and target != path:
        inside = target.is_relative_to(root) and ".git" not in map(str.lower, target.relative_to(root).parts)
        if not inside or target.suffix != path.suffix:
            raise LensgateError(
                f"{path} is, or is behind, a symbolic link that leads to {target}.",
                "Put an ordinary file in its place.",
            )
    if target.exists() and not target.is_file():
        raise LensgateError(f"{path} is not a file.", "Put an ordinary file in its place.")
    return target


def _gap(text: str) -> str:
    """Ends the last line, and leaves a blank one unless the task follows another."""
    lines = split_lines(text)
    if not lines or not text:
        return ""
    apart = lines[-1].strip() and len(lines) - 1 not in task_rows(lines)
    return ("" if text.endswith("\n") else "\n") + ("\n" if apart else "")


def _encoding(data: bytes) -> str:
    """The file's own, without a second byte order mark."""
    wide = wide_encoding(data)
    if wide in ("utf-16", "utf-32"):
        return wide + ("-le" if data.startswith(b"\xff\xfe") else "-be")
    return wide or "utf-8"
