"""The manual's links lead somewhere, and its commands and its Python example are real."""

import re
import shlex
from pathlib import Path

import pytest
from typer.main import get_command

from lensgate.cli.main import app
from tests.support.reviews import findings, injection, proposal

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def anchors(page):
    headings = re.findall(r"^#+ (.+)$", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_resolve(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in PAGES[0].read_text()] == []


def test_every_command_and_flag_in_the_manual_exists():
    text = "\n".join(page.read_text() for page in PAGES)
    lines = re.findall(
        r"(?:^(?:\$ )?|`)lensgate ([a-z]+(?: [^`#|>;\n]*)?)(?=`| +#| *[|>;]|$)", "\n".join(_code(text)), re.MULTILINE
    )
    assert len(lines) > 50, "the pattern no longer finds them"
    for line in lines:
        command, words = (
            get_command(app),
            shlex.split(line) if line.count("'") % 2 == line.count('"') % 2 == 0 else line.split()[:1],
        )
        assert words[0] in command.commands, line
        while words and words[0] in getattr(command, "commands", ()):
            command = command.commands[words.pop(0)]
        known = {
            flag
            for each in (command, *getattr(command, "commands", {}).values())
            for param in each.params
            for flag in param.opts
        }
        assert [word for word in words if word.startswith("--") and word not in known | {"--help"}] == [], line


def _code(text):
    yield from re.findall(r"```(?:sh|console)\n(.*?)```", text, re.DOTALL)
    yield from re.findall(r"`lensgate [^`\n]+`", text)


def test_the_python_example_runs(repo, models, monkeypatch, capsys):
    monkeypatch.chdir(injection(repo).path)
    models.on("findings", findings(proposal()))

    exec(re.search(r"```python\n(.*?)```", (ROOT / "docs" / "python-api.md").read_text(), re.DOTALL)[1], {})

    assert capsys.readouterr().out == "app/db.py:2 high CWE-89\nfail 1\n"
