"""Format numbers, lists and names for prose."""

from collections.abc import Sequence

from lensgate.domain.change import Origin


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def series(names: Sequence[str], limit: int = 8) -> str:
    shown = [*names[:limit], f"{len(names) - limit:,} more"] if len(names) > limit else names
    return "".join(shown) if len(shown) < 2 else f"{', '.join(shown[:-1])} and {shown[-1]}"


def humanise(name: str) -> str:
    """Turn `INSUFFICIENT_EVIDENCE` into `insufficient evidence`."""
    return name.replace("_", " ").lower()


def sentence(text: str) -> str:
    text = text.strip()
    return text if not text or text[-1] in ".!?…" else text + "."


def clip(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def money(usd: float) -> str:
    if 0 < usd < 0.0001:
        return "under $0.0001"
    return f"${usd:.2g}" if 0 < usd < 0.01 else f"${usd:,.2f}"


def place(path: str | None, line: int | None = None, end_line: int | None = None) -> str:
    if not path or not line:
        return path or ""
    return f"{path}:{line}-{end_line}" if end_line and end_line != line else f"{path}:{line}"


def describe_origin(origin: Origin) -> str:
    base = _revision(origin.base_ref, origin.base)
    what = {
        "worktree": "the working tree",
        "commits": _revision(origin.head_ref, origin.head),
        "staged": "the staged changes",
        "diff": "a diff on standard input" if origin.name in (None, "-") else f"the diff {origin.name}",
        "plan": f"the plan {origin.name}",
    }[origin.source]
    request = f"request {origin.request}: " if origin.request else ""
    return request + (f"{what} against {base}" if base else what)


def _revision(ref: str | None, commit: str | None) -> str:
    if not commit:
        return ref or ""
    return f"{ref} ({commit[:8]})" if ref and not commit.startswith(ref) else commit[:8]
