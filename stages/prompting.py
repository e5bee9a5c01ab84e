"""What all prompts share. Whatever is not our own instruction is fenced, in the user's message."""

from collections.abc import Mapping
from functools import cache
from importlib.resources import files

from lensgate.domain.base import digest
from lensgate.domain.text import fill_template


@cache
def template(name: str) -> str:
    """Read a prompt file by its path under `stages/`, such as `voting/finder.md`."""
    return files("lensgate.stages").joinpath(name).read_text(encoding="utf-8").strip()


def system_prompt(name: str, values: Mapping[str, str] | None = None) -> str:
    """Fill in a prompt file. `{{evidence_rules}}` is always available."""
    return fill_template(template(name), {"evidence_rules": template("evidence_rules.md"), **(values or {})})


def fence(label: str, text: str) -> str:
    """Wrap text in a tag that holds its hash, so that the text cannot contain its own closing tag."""
    tag = f"{label}-{digest(text, length=16)}"
    return f"<{tag}>\n{text}\n</{tag}>"


def fenced(label: str, text: str) -> tuple[str, ...]:
    """Return the text as one block, or no block if it is empty."""
    return (fence(label, text.strip()),) if text.strip() else ()
