from datetime import UTC, date, datetime

import pytest

from lensgate.adapters.config.load import load_local
from lensgate.adapters.git.repository import Repository
from lensgate.adapters.shared_decisions import edit_shared
from lensgate.domain.decisions import Decision
from lensgate.domain.errors import UsageError
from tests.support.hostile import PAYLOAD

FILE = ".lensgate/decisions.yaml"
NEW = Decision(
    finding="12e4",
    decision="defer",
    reason=PAYLOAD + " caf\xe9 \U0001f600",
    code_digest="0012-blocking",
    decided_at=datetime(2026, 3, 4, 5, 6, 7, 8, tzinfo=UTC),
    until=date(2027, 1, 1),
)


def flow(name):
    return f"{{finding: {name}, decision: dismiss, code_digest: c, decided_at: 2026-01-01T00:00:00Z}}"


def block(name, pad=""):
    rows = [f"- finding: {name}", "  decision: dismiss", "  code_digest: c", "  decided_at: 2026-01-01T00:00:00Z"]
    return "".join(f"{pad}{row}\n" for row in [*rows, "  reason: |", "    Two lines", "    caf\xe9."])


def read(repo):
    return load_local(Repository.find(repo.path)).decisions


@pytest.mark.parametrize(
    "text",
    [
        "# one\n# two",
        "# one\nversion: 1\ndecisions: # two\n",
        "decisions: [] # one\n# two\nversion: 1\n",
        "# one\ndecisions: null\n# two\n",
        f"# one\ndecisions:\n{block('old')}# two\n{block('kept')}",
        f"---\ndecisions:\n{block('kept', '    ')}\n    # one\n{block('old', '    ')}\n# two\nversion: 1\n...\n",
        f"decisions:\n  # one\n  - {flow('old')}\n  - {flow('kept')} # two",
        f"decisions: [ # one\n  {flow('old')},\n  {flow('kept')} # two\n]\n",
    ],
)
@pytest.mark.parametrize(("encoding", "end"), [("utf-8", "\n"), ("utf-8-sig", "\r\n")])
def test_comments_and_other_entries_survive(repo, text, encoding, end):
    repo.write({FILE: text.replace("\n", end).encode(encoding)})
    kept = [each for each in read(repo) if each.finding == "kept"]
    assert edit_shared(repo.path, remove=lambda each: each.finding == "old", add=[NEW]) == ("old" in text)
    assert list(read(repo)) == [*kept, NEW.model_copy(update={"source": "shared"})]

    assert edit_shared(repo.path, remove=lambda each: each.finding != "kept") == 1
    assert list(read(repo)) == kept
    after = (repo.path / FILE).read_bytes().decode()
    assert f"# one{end}" in after
    assert f"# two{end}" in after


@pytest.mark.parametrize(
    "text", ["decisions: [oops", "version: 2\n", "decisions: [{finding: a}]\n", "<<<<<<< HEAD\n", '{"decisions": []}']
)
def test_a_file_that_cannot_be_edited_is_left_alone(repo, text):
    repo.write({FILE: text})
    with pytest.raises(UsageError, match=FILE):
        edit_shared(repo.path, remove=lambda _: True, add=[NEW])
    assert (repo.path / FILE).read_text() == text


def test_the_short_extension_is_kept(repo):
    repo.write({".lensgate/decisions.yml": "version: 1\n"})
    edit_shared(repo.path, remove=lambda _: False, add=[NEW])
    assert [path.name for path in (repo.path / ".lensgate").iterdir()] == ["decisions.yml"]
    assert len(read(repo)) == 1


def test_no_link_is_written_through(repo, tmp_path):
    (tmp_path / "outside").mkdir()
    (repo.path / ".lensgate").symlink_to(tmp_path / "outside")
    with pytest.raises(UsageError, match="symbolic link"):
        edit_shared(repo.path, remove=lambda _: False, add=[NEW])
    assert list((tmp_path / "outside").iterdir()) == []


def test_untouched_lines_are_not_reformatted(repo):
    text = f"---\ndecisions:\n{block('kept', '    ')}      until:   ~\n"
    repo.write({FILE: text})
    edit_shared(repo.path, remove=lambda _: False, add=[NEW])
    assert (repo.path / FILE).read_text().startswith(text)
