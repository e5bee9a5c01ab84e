"""Write a result to stdout in one format, and to files in any others."""

import os
import sys
from dataclasses import dataclass
from pathlib import Path

from lensgate.cli.console import emit, say, terminal_width, wants_color
from lensgate.cli.flags import parse_pairs
from lensgate.domain.errors import LensgateError, UsageError
from lensgate.domain.preview import Preview
from lensgate.domain.result import ReviewResult
from lensgate.reports.formats import check_format, render, render_preview


@dataclass(frozen=True)
class ReportOutput:
    format: str
    files: tuple[tuple[str, Path], ...]
    explain: bool

    @classmethod
    def from_flags(cls, format: str, outputs: list[str] | None, explain: bool) -> "ReportOutput":
        """Validate the formats and paths. Call this before the review, so that a typo does not waste one."""
        files = tuple(
            (name.lower(), Path(path).expanduser().absolute())
            for name, path in parse_pairs(outputs, "--output", "FORMAT=PATH")
        )
        for name in (format.lower(), *dict(files)):
            check_format(name)
        for _, path in files:
            check_writable("--output", path)
        return cls(format.lower(), files, explain)

    def show(self, result: ReviewResult) -> None:
        emit(render(result, self.format, explain=self.explain, color=wants_color(sys.stdout), width=terminal_width()))
        self._write([(path, render(result, name, explain=self.explain)) for name, path in self.files])

    def show_preview(self, preview: Preview) -> None:
        if {self.format, *dict(self.files)} - {"text", "json"}:
            raise UsageError("A dry run has no findings to put in that format.", "Use text or json.")
        emit(render_preview(preview, self.format, color=wants_color(sys.stdout), width=terminal_width()))
        self._write([(path, render_preview(preview, name)) for name, path in self.files])

    @staticmethod
    def _write(reports: list[tuple[Path, str]]) -> None:
        failures = []
        for path, text in reports:
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_text(text, encoding="utf-8")
            except OSError as error:
                failures.append(f"Could not write {path}: {error.strerror}.")
        if failures:
            raise LensgateError(" ".join(failures), "`lensgate report --output FORMAT=PATH` writes it again.")


def check_writable(flag: str, path: Path | None) -> None:
    """Refuse a file that could not be written, even with its folders created."""
    if path is not None:
        nearest = next(each for each in (path, *path.absolute().parents) if each.exists())
        if path.is_dir() or not (nearest == path or nearest.is_dir()) or not os.access(nearest, os.W_OK):
            raise UsageError(f"{flag} cannot write {path}.", "Name a file in a folder that you can write to.")


def write_events(result: ReviewResult, path: Path | None, repo: Path | None) -> ReviewResult:
    """Write the events that may be published, if a file was named. Return the result, with a notice if that failed."""
    if path is None:
        return result
    from lensgate.adapters.store import journal
    from lensgate.adapters.store.home import current_actor
    from lensgate.domain.public_events import public_events
    from lensgate.domain.review_events import review_events
    from lensgate.flows.attempt import with_notices

    lines = journal.encode(result.meta.project, public_events(review_events(result, current_actor(repo))))
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(lines)
    except OSError as error:
        notice = f"Error: could not write the events to {path}: {error.strerror}."
        say(f"notice: {notice}")
        return with_notices(result, [notice])
    return result
