"""Help as plain text in sections. Typer's boxed help cuts long flags short, and costs a fifth of a second."""

from collections import defaultdict
from typing import Any

from typer.core import TyperCommand, TyperGroup


class SectionedCommand(TyperCommand):
    def format_options(self, ctx: Any, formatter: Any) -> None:
        sections = defaultdict(list)
        for param in self.get_params(ctx):
            if row := param.get_help_record(ctx):
                sections[getattr(param, "rich_help_panel", None) or f"{param.param_type_name.title()}s"].append(row)
        _write(formatter, sections)


class SectionedGroup(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        sections = defaultdict(list)
        for name, command in self.commands.items():
            title = getattr(command, "rich_help_panel", None) or "Commands"
            sections[title].append((name, command.get_short_help_str(limit=120)))
        _write(formatter, sections)


def _write(formatter: Any, sections: dict[str, list[tuple[str, str]]]) -> None:
    for title, rows in sections.items():
        with formatter.section(title):
            formatter.write_dl(rows)
