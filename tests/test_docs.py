"""The manual's links lead somewhere, and its commands and its Python example are real."""

import re
from pathlib import Path

import pytest
from typer.main import get_command

from lensgate.cli.main import app
from tests.support.reviews import findings, injection, proposal

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").glob("*.md"))]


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
    readme, *others = PAGES
    assert [page.name for page in others if f"({page.relative_to(ROOT)})" not in readme.read_text()] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_source_files_that_a_page_names_exist(page):
    """A name in capitals, as in `lenses/NAME.md`, stands for a file of the reader's."""
    folders = "app|commands|flows|reports|stages|adapters|domain|lenses|policies|tests|benchmarks"
    named = re.findall(rf"`((?:{folders})/[a-z_./-]*)`", page.read_text())
    assert [name for name in named if not (ROOT / name).exists()] == []


def commands_in(text):
    """The words of each `lensgate …` in a shell block or in code marks, without its quoted arguments."""
    blocks = "".join(re.findall(r"```(?:sh|console)\n(.*?)```", text, re.DOTALL)).replace("\\\n", " ")
    lines = re.findall(r"^(?:\$ )?lensgate ([a-z][^#|>;\n]*)", blocks, re.MULTILINE)
    lines += re.findall(r"`lensgate ([a-z][^`\n]*)`", text)
    return [re.sub(r"\"[^\"]*\"?|'[^']*'?", "", line).split() for line in lines]


def test_every_command_and_flag_in_the_manual_exists():
    root = get_command(app)
    found = [words for page in PAGES for words in commands_in(page.read_text())]
    assert len(found) > 50, "the patterns no longer find them"
    for words in found:
        command = root.commands[words[0]]
        members = (command, *getattr(command, "commands", {}).values())
        known = {"--help", *(flag for member in members for param in member.params for flag in param.opts)}
        assert [word for word in words if word.startswith("--") and word not in known] == [], words


def test_the_python_example_runs(repo, models, monkeypatch, capsys):
    monkeypatch.chdir(injection(repo).path)
    models.on("findings", findings(proposal()))

    exec(re.search(r"```python\n(.*?)```", (ROOT / "docs" / "python-api.md").read_text(), re.DOTALL)[1], {})

    assert capsys.readouterr().out == "app/db.py:2 high CWE-89\nfail 1\n"
