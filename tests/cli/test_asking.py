import io

import pytest

from lensgate.cli.asking import TerminalAsker
from lensgate.domain.stakeholder.plan import Question


@pytest.mark.parametrize(
    ("item", "typed", "said"),
    [
        ("privileged_role_model", "./docs/roles.md", "Taken as the file docs/roles.md.\n"),
        ("privileged_role_model", "docs/roles md", "Taken as text, not as a file's name.\n"),
        ("privileged_role_model", "", ""),
        ("deployment_model", "SaaS", ""),
    ],
)
async def test_the_terminal_says_whether_an_answer_is_a_file_or_text(monkeypatch, capsys, item, typed, said):
    monkeypatch.setattr("sys.stdin", io.StringIO(typed + "\n"))
    answers = await TerminalAsker().answer(
        [Question(item=item, lenses=("a",), missing="", why="", how="")], lambda *_: None
    )
    assert answers == ({item: typed} if typed else {})
    assert capsys.readouterr().err.endswith(f"Enter to skip): {said}")
