"""What all prompts share. Instructions go in the system message; everything else is fenced in the user's."""

from collections.abc import Mapping
from functools import cache
from importlib.resources import files

from lensgate.domain.base import digest
from lensgate.domain.settings import Config
from lensgate.domain.text import fill_template
from lensgate.domain.voting.profile import Profile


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


def guidelines_blocks(config: Config, profile: Profile) -> tuple[str, ...]:
    text = "\n\n".join(filter(None, (config.guidelines.strip(), profile.guidelines.strip())))
    return (fence("guidelines", text),) if text else ()
