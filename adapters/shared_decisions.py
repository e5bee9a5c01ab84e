"""Edit .lensgate/decisions.yaml.

People edit it too, so only the affected entries' lines change. A YAML library's round trip would reformat the rest.
"""

import os
import shutil
from collections.abc import Callable, Sequence
from datetime import UTC
from pathlib import Path
from typing import Any

import yaml  # type: ignore[import-untyped, unused-ignore]

from lensgate.adapters.config.folder import FOLDER, read_without_symlinks
from lensgate.adapters.config.project_files import DecisionsFile
from lensgate.adapters.config.source import Diagnostics, File, read_file
from lensgate.adapters.config.yaml_file import read_yaml_text
from lensgate.adapters.store.home import locked
from lensgate.domain.decisions import Decision
from lensgate.domain.errors import ConfigError, LensgateError, UsageError

_NEW = """\
# Decisions on findings, from `lensgate decide --share`. They count once this file is on the base branch.
version: 1
"""


def shared_path(root: Path) -> str:
    short = f"{FOLDER}/decisions.yml"
    return short if os.path.lexists(root / short) else f"{FOLDER}/decisions.yaml"


def edit_shared(root: Path, *, remove: Callable[[Decision], bool], add: Sequence[Decision] = ()) -> int:
    """Remove and add entries, and return how many were removed. On an error the file is unchanged."""
    name = shared_path(root)
    with locked("shared-decisions", wait_s=30):
        data = read_without_symlinks(root, name) or b""
        entries = _entries(data, name)
        dropped = {at for at, entry in enumerate(entries) if remove(entry)}
        if not dropped and not add:
            return 0
        new = [_fields(each) for each in add]
        wanted = [entry for at, entry in enumerate(entries) if at not in dropped]
        wanted += [Decision.model_validate(fields) for fields in new]
        text = _edited(read_yaml_text(data, name) or _NEW, dropped, new)
        written = text.replace("\n", "\r\n" if b"\r\n" in data else "\n").encode()
        if not _says(written, name, wanted):
            raise UsageError(
                f"{name} cannot be edited without changing what else it says.",
                "Write `decisions:` as a plain list with one `- finding: …` entry each, no anchors, and under 1 MiB.",
            )
        _replace(root / name, written)
    return len(dropped)


def _entries(data: bytes, name: str) -> list[Decision]:
    """Parse the entries with the reader that reviews use, so that the two cannot disagree."""
    issues = Diagnostics()
    content, _ = read_file(File(name, data), DecisionsFile, issues)
    issues.raise_problems()
    return [Decision.model_validate(entry.given()) for entry in content.decisions]


def _says(data: bytes, name: str, wanted: list[Decision]) -> bool:
    try:
        return _entries(data, name) == wanted
    except ConfigError:
        return False


def _fields(decision: Decision) -> dict[str, Any]:
    at = decision.decided_at.astimezone(UTC).isoformat().replace("+00:00", "Z")
    fields = decision.model_dump(mode="json", exclude={"source"}) | {"decided_at": at}
    return {name: value for name, value in fields.items() if value}


def _edited(text: str, dropped: set[int], new: Sequence[dict[str, Any]]) -> str:
    text = text if text.endswith("\n") else text + "\n"
    try:
        roots = [node for node in yaml.compose_all(text, Loader=yaml.BaseLoader) if isinstance(node, yaml.MappingNode)]
    except yaml.YAMLError:  # libyaml, which reviews use, takes a little more than this parser, which gives positions.
        return text
    key, value = next((pair for root in roots for pair in root.value if pair[0].value == "decisions"), (None, None))
    if key is None or value is None:
        return text + "decisions:\n" + _as_yaml_list(new, 2)
    if isinstance(value, yaml.SequenceNode) and not value.flow_style:
        return _in_block(text, value, dropped, new)
    # `decisions:` is empty or holds a [flow, list], and becomes a block. Each entry keeps its own text.
    start, end = text.index(":", key.end_mark.index) + 1, value.end_mark.index
    items = value.value if isinstance(value, yaml.SequenceNode) else []
    edges = [start, *(mark.index for item in items for mark in (item.start_mark, item.end_mark)), end]
    between = "\n".join(text[left:right] for left, right in zip(edges[::2], edges[1::2], strict=True))
    pad = " " * (key.start_mark.column + 2)
    rows = [f"{pad}{row[row.index('#') :]}\n" for row in between.split("\n") if "#" in row]
    rows += [f"{pad}- {text[left:right]}\n" for at, (left, right) in enumerate(_spans(items)) if at not in dropped]
    stop = text.index("\n", end) + 1
    return text[:start] + text[end:stop] + "".join(rows) + _as_yaml_list(new, len(pad)) + text[stop:]


def _in_block(text: str, sequence: Any, dropped: set[int], new: Sequence[dict[str, Any]]) -> str:
    pieces, done = [], 0
    for at, (left, right) in enumerate(_spans(sequence.value)):
        start = text.rfind("\n", 0, text.rfind("-", 0, left)) + 1
        stop = text.find("\n", max(right - 1, done)) + 1
        own = text[start:stop]
        comments = "".join(row + "\n" for row in own.split("\n") if row.lstrip().startswith("#"))
        pieces += [text[done:start], comments if at in dropped else own]
        done = stop
    return "".join(pieces) + _as_yaml_list(new, sequence.start_mark.column) + text[done:]


def _spans(items: Sequence[Any]) -> list[tuple[int, int]]:
    """Return each item's offsets. A block ends at its last value, as its end mark lies past trailing comments."""
    ends = (item if item.flow_style or not item.value else item.value[-1][1] for item in items)
    return [(item.start_mark.index, end.end_mark.index) for item, end in zip(items, ends, strict=True)]


def _as_yaml_list(entries: Sequence[dict[str, Any]], indent: int) -> str:
    """Format entries as a YAML list. Values are quoted, as YAML 1.1 and 1.2 read bare words differently."""
    return "".join(
        f"{' ' * indent}{'  ' if at else '- '}{name}: {_quoted(value)}"
        for fields in entries
        for at, (name, value) in enumerate(fields.items())
    )


def _quoted(value: str) -> str:
    return str(yaml.safe_dump(value, default_style='"', allow_unicode=True, width=1 << 30))


def _replace(path: Path, data: bytes) -> None:
    temporary = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        path.parent.mkdir(exist_ok=True)
        try:
            with temporary.open("xb") as file:
                file.write(data)
            if path.exists():
                shutil.copymode(path, temporary)
            temporary.replace(path)
        finally:
            temporary.unlink(missing_ok=True)
    except OSError as error:
        remedy = "Check its permissions and the disk."
        raise LensgateError(f"Could not write {path}: {error.strerror}.", remedy) from None
