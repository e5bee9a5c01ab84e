"""Parse a Markdown checklist into a contract. Text that is not a criterion is kept as background."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Literal

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from lensgate.domain.contract.terms import Contract, Criterion
from lensgate.domain.errors import UsageError

Section = Literal["unnamed", "criteria", "done", "non_goals", "background"]
"""Where no heading names the section, items are criteria and prose is background."""

_SECTIONS: dict[Section, str] = {
    "criteria": r"(?:success |acceptance )?criteria|requirements|checklist|goals|tasks",
    "done": r"definition of done|done when",
    "non_goals": r"non[- _]?goals?|out[- ]of[- ]scope|not in scope",
    "background": r"background|context|notes?|references|links",
}
_NAMES = "|".join(_SECTIONS.values())
# People write `**Non-goals:**` or `Non-goals: CAPTCHA` where Markdown wants a heading.
_LABEL = re.compile(
    rf"^[*_]{{0,2}}({_NAMES})(?:[*_]{{0,2}}:[*_]{{0,2}} *|[*_]{{2}} *$)(.*)", re.IGNORECASE | re.MULTILINE
)
_LOOSE_BULLET = re.compile(r"^([ \t]*)(?:[•◦▪][ \t]*|[-*+]?(?=\[[ xX]\][ \t]))", re.MULTILINE)
_BULLET = re.compile(r"(?:[-*+]|\d+[.)])\s")
_FRONT_MATTER = re.compile(r"\A---\n(?=[\w-]+:)(.*?)\n---\n", re.DOTALL)
_BOX = re.compile(r"\[[ xX]?\](?:\s+|$)")
_MAX_NESTING = 100
_LISTS = ("bullet_list", "ordered_list")


def parse_checklist(text: str) -> Contract:
    builder = _ContractBuilder()
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ")
    if front := _FRONT_MATTER.match(text):
        builder.texts["background"].append(front[1])
        text = text[front.end() :]
    text = _LOOSE_BULLET.sub(r"\1- ", text)
    text = _LABEL.sub(lambda label: f"\n{label[0]}" if label[2] else f"###### {label[1]}", text)
    parser = MarkdownIt("commonmark", {"maxNesting": _MAX_NESTING}).disable(["code", "reference", "inline"])
    tokens = parser.parse(_dedented(text))
    # The parser skips what lies deeper, in silence.
    if any(token.level >= _MAX_NESTING - 1 for token in tokens):
        raise UsageError(f"The contract's lists nest about {_MAX_NESTING // 2} deep or more.", "Flatten them.")
    nodes = SyntaxTreeNode(tokens).children
    builder.may_have_title = _has_title(nodes)
    for node in nodes:
        builder.add(node)
    return Contract(
        title=builder.title,
        success_criteria=tuple(Criterion(id=str(n), description=each) for n, each in enumerate(builder.criteria, 1)),
        definition_of_done="\n".join(builder.texts["done"]),
        non_goals=tuple(builder.texts["non_goals"]),
        background="\n".join(builder.texts["background"]),
    )


def _has_title(nodes: Sequence[SyntaxTreeNode]) -> bool:
    """Whether the first heading is a title. `## Must not` beside `## Must` is a topic, which its items need."""
    tags = [node.tag for node in nodes if node.type == "heading" and not _section_named(_text(node))]
    return tags[:1] == ["h1"] or all(tag > tags[0] for tag in tags[1:])


def _dedented(text: str) -> str:
    """Remove indentation except under a list item, since Markdown reads an indented list as code or prose."""
    parts = [""]
    for indented, lines in groupby(text.split("\n"), lambda line: not line[:1].strip()):
        run = "\n".join(lines)
        follows_an_item = _BULLET.match(parts[-1].rpartition("\n")[2])
        parts.append(textwrap.dedent(run) if indented and not follows_an_item else run)
    return "\n".join(parts)


def _text(node: SyntaxTreeNode) -> str:
    if node.type == "inline":
        return " ".join(node.content.split())
    if node.type in ("fence", "html_block"):
        return (node.content.partition("-->")[2] if node.content.lstrip().startswith("<!--") else node.content).strip()
    return ("; " if node.type in _LISTS else " ").join(filter(None, map(_text, node.children)))


def _entries(items: SyntaxTreeNode, lead: str) -> Iterator[tuple[str, bool]]:
    """Yield each item's text and whether it has a checkbox. A nested item is prefixed with its parent's text."""
    for item in items.children:
        own = " ".join(_text(child) for child in item.children if child.type not in _LISTS).strip()
        box = _BOX.match(own)
        words = own[box.end() :] if box else own
        nested = [child for child in item.children if child.type in _LISTS]
        if words and not (nested and words.endswith(":")):
            yield lead + words, box is not None
        for child in nested:
            for text, boxed in _entries(child, lead + _as_prefix(words)):
                yield text, boxed or box is not None


def _section_named(words: str) -> Section | None:
    name = re.sub(r"\([^()]*\)|[^a-z -]", "", words.lower()).strip()
    return next((section for section, names in _SECTIONS.items() if re.fullmatch(names, name)), None)


def _as_prefix(words: str) -> str:
    """Format words as a prefix for the items below. Only the end is kept, since every item repeats it."""
    words = words.rstrip(":.")
    return f"{'…' if len(words) > 200 else ''}{words[-200:]}: " if words else ""


@dataclass
class _ContractBuilder:
    title: str = ""
    may_have_title: bool = True
    criteria: list[str] = field(default_factory=list)
    texts: dict[Section, list[str]] = field(default_factory=lambda: {"done": [], "non_goals": [], "background": []})
    headings: list[tuple[int, Section, str]] = field(default_factory=lambda: [(0, "unnamed", "")])
    """The open headings: level, section, and a prefix for the items below, such as `API: `."""
    lead_in: str = ""
    """A sentence such as `It must never:`, without which the next list would say the opposite."""

    def add(self, node: SyntaxTreeNode) -> None:
        _, section, topic = self.headings[-1]
        lead_in, self.lead_in = self.lead_in, ""
        if node.type == "heading":
            self.open(int(node.tag[1]), _text(node))
        elif node.type == "blockquote":
            for child in node.children:
                self.add(child)
        elif node.type in _LISTS:
            self.lead_in = lead_in
            for text, boxed in _entries(node, topic + lead_in):
                is_criterion = section in ("unnamed", "criteria") or (boxed and section != "non_goals")
                (self.criteria if is_criterion else self.texts[section]).append(text)
        elif text := _text(node):
            self.lead_in = _as_prefix(text) if text.rstrip("*_").endswith(":") else ""
            # A label with text after it names that paragraph alone.
            if label := _LABEL.match(text):
                section, text = _section_named(label[1]) or section, label[2]
                topic = ""
            if section == "criteria" and (label or not self.lead_in):
                self.criteria.append(topic + lead_in + text)
            else:
                self.texts["background" if section in ("unnamed", "criteria") else section].append(text)

    def open(self, level: int, words: str) -> None:
        while self.headings[-1][0] >= level:
            self.headings.pop()
        if section := _section_named(words):
            self.headings.append((level, section, ""))
        elif self.title or self.criteria or not self.may_have_title:
            _, section, topic = self.headings[-1]
            self.headings.append((level, section, topic + _as_prefix(words)))
        else:
            self.title = words
