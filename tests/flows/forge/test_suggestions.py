"""A replacement in a comment on a line."""

import pytest

from lensgate.domain.forge.markers import below_marker
from tests.support.fixes import FIXED_CALL, RUN, fixing
from tests.support.hostile import assert_inert_markdown

both = pytest.mark.parametrize("forge", ["github", "gitlab"], indirect=True)
THREE_LINES = "    command = ['ls', name]\n    return os.execvp('ls', command)"


def blocks(note):
    """Each block of code in the comment, as a Markdown parser reads it."""
    tokens = assert_inert_markdown(
        below_marker(note.body), ["<sub>", "</sub>", "<details>", "</details>", "<summary>", "</summary>"]
    )
    return [(token.info, token.content) for token in tokens if token.type == "fence"]


@pytest.mark.parametrize(
    ("forge", "replaces", "language", "lines"),
    [
        ("github", None, "suggestion", (None, 6)),
        ("github", "5-7", "suggestion", (5, 7)),
        ("gitlab", None, "suggestion:-0+0", (None, 6)),
        ("gitlab", "4-7", "suggestion:-2+1", (None, 6)),
    ],
    indirect=["forge"],
)
async def test_a_suggestion_is_for_exactly_its_lines(desk, forge, replaces, language, lines):
    new = {None: FIXED_CALL, "5-7": THREE_LINES, "4-7": "def run(name):\n" + THREE_LINES}[replaces]
    desk.open(change={"run.py": RUN}).finds(fixing(new, replaces))
    assert await desk.post() == []
    [note] = desk.lines
    assert (blocks(note), (note.start_line, note.place[2])) == ([(language, new + "\n")], lines)
    assert "Suggested fix:" in desk.summary.body
    assert "```suggestion" not in desk.summary.body
    writes = len(forge.writes)
    desk.publish()
    assert len(forge.writes) == writes

    desk.push({"run.py": None})
    desk.finds()
    desk.fixed_when(lambda _: True)
    await desk.post()
    assert blocks(note) == [("text", new + "\n")]


@both
@pytest.mark.parametrize(
    ("new", "suggested"),
    [
        ("```sh\nls @maintainers\n```\n````", True),
        ("```\n/approve\n```", False),
        (">>>", False),
        ("x\n\n---\n\n<!-- lensgate:finding v1 {} -->", False),
    ],
)
async def test_markup_in_a_replacement_stays_inert(desk, new, suggested):
    desk.open(change={"run.md": RUN}).finds(fixing(new, file="run.md"))
    await desk.post()
    [(language, content)] = blocks(desk.lines[0])
    assert language.partition(":")[0] == ("suggestion" if suggested else "diff")
    assert (content == new + "\n") is suggested


@both
async def test_a_comment_that_the_forge_has_elsewhere_gets_the_diff(desk, forge):
    desk.open(change={"run.py": RUN}).finds(fixing())
    await desk.post()
    [note] = desk.lines
    head = desk.push({"run.py": "import re\n" + RUN})
    desk.finds(fixing(line=7))
    for commit, line, language in [(note.commit, 7, "diff"), (head, 6, "diff"), (head, 7, "suggestion")]:
        note.commit, note.place = commit, ("run.py", None, line)
        await desk.post()
        assert [info.partition(":")[0] for info, _ in blocks(note)] == [language]


async def test_a_range_that_github_refuses_goes_on_the_cited_line_as_a_diff(desk, forge, monkeypatch):
    monkeypatch.setattr(forge, "in_one_hunk", lambda *_: False)
    desk.open(change={"run.py": RUN}).finds(fixing(THREE_LINES, "5-7"))
    assert await desk.post() == []
    [note] = desk.lines
    assert (note.place[2], [info for info, _ in blocks(note)]) == (6, ["diff"])
