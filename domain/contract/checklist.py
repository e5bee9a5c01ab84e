"""A contract from a Markdown checklist. Text that is no criterion is kept as background, never dropped."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from lensgate.domain.contract.terms import Contract, Criterion

Section = Literal["criteria", "done", "non_goals", "background"]

_SECTIONS: dict[Section, str] = {
    "criteria": r"(?:success |acceptance )?criteria|requirements|checklist|goals|tasks",
    "done": r"definition of done|done when",
    "non_goals": r"non[- _]?goals?|out[- ]of[- ]scope|not in scope",
    "background": r"background|context|notes?|references|links",
}
_NAMES = "|".join(_SECTIONS.values())
# People write `**Non-goals:**` or `Non-goals: CAPTCHA` where Markdown wants a heading.
_LABEL = re.compile(rf"^[*_]{{0,2}}({_NAMES})(?:[*_]{{0,2}}:[*_]{{0,2}} *|[*_]{{2}} *$)", re.IGNORECASE | re.MULTILINE)
_LOOSE_BULLET = re.compile(r"^([ \t]*)(?:[•◦▪][ \t]*|[-*+]?(?=\[[ xX]\][ \t]))", re.MULTILINE)
_FRONT_MATTER = re.compile(r"\A---\n(?=[\w-]+:)(.*?)\n---\n", re.DOTALL)
_BOX = re.compile(r"\[[ xX]?\](?:\s+|$)")
_LISTS = ("bullet_list", "ordered_list")


def parse_checklist(text: str) -> Contract:
    sheet = _Sheet()
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ")
    if front := _FRONT_MATTER.match(text):
        sheet.texts["background"].append(front[1])
        text = text[front.end() :]
    text = _LABEL.sub(r"\n###### \1\n", _LOOSE_BULLET.sub(r"\1- ", text))
    # Without the `code` rule, a list that is merely indented stays a list.
    tokens = MarkdownIt("commonmark", {"maxNesting": 100}).disable(["code", "reference"]).parse(text)
    for node in SyntaxTreeNode(tokens).children:
        sheet.add(node)
    return Contract(
        title=sheet.title,
        success_criteria=tuple(Criterion(id=str(n), description=each) for n, each in enumerate(sheet.criteria, 1)),
        definition_of_done="\n".join(sheet.texts["done"]),
        non_goals=tuple(sheet.texts["non_goals"]),
        background="\n".join(sheet.texts["background"]),
    )


def _text(node: SyntaxTreeNode) -> str:
    if node.type == "inline":
        return " ".join(node.content.split())
    if node.type in ("fence", "html_block"):
        return (node.content.partition("-->")[2] if node.content.lstrip().startswith("<!--") else node.content).strip()
    return ("; " if node.type in _LISTS else " ").join(filter(None, map(_text, node.children)))


def _entries(items: SyntaxTreeNode, lead: str) -> Iterator[tuple[str, bool]]:
    """Each item, and whether it has a box. A nested item is an entry too, and carries its parent's words."""
    for item in items.children:
        own = " ".join(_text(child) for child in item.children if child.type not in _LISTS).strip()
        box = _BOX.match(own)
        words = own[box.end() :] if box else own
        nested = [child for child in item.children if child.type in _LISTS]
        if words and not (nested and words.endswith(":")):
            yield lead + words, box is not None
        for child in nested:
            for text, boxed in _entries(child, lead + _as_lead(words)):
                yield text, boxed or box is not None


def _as_lead(words: str) -> str:
    """Cut short, since every item below repeats it. The end is what the items continue."""
    words = words.rstrip(":.")
    return f"{'…' if len(words) > 200 else ''}{words[-200:]}: " if words else ""


@dataclass
class _Sheet:
    title: str = ""
    criteria: list[str] = field(default_factory=list)
    texts: dict[Section, list[str]] = field(default_factory=lambda: {"done": [], "non_goals": [], "background": []})
    headings: list[tuple[int, Section, str]] = field(default_factory=lambda: [(0, "criteria", "")])
    """The open ones: level, section, and words that the items below need, such as `API: `."""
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
                is_criterion = section == "criteria" or (boxed and section != "non_goals")
                (self.criteria if is_criterion else self.texts[section]).append(text)
        elif text := _text(node):
            self.texts["background" if section == "criteria" else section].append(text)
            self.lead_in = _as_lead(text) if text.rstrip("*_").endswith(":") else ""

    def open(self, level: int, words: str) -> None:
        while self.headings[-1][0] >= level:
            self.headings.pop()
        name = re.sub(r"\([^()]*\)|[^a-z -]", "", words.lower()).strip()
        if section := next((each for each, names in _SECTIONS.items() if re.fullmatch(names, name)), None):
            self.headings.append((level, section, ""))
        elif self.title or self.criteria:
            _, section, topic = self.headings[-1]
            self.headings.append((level, section, topic + _as_lead(words)))
        else:
            self.title = words
