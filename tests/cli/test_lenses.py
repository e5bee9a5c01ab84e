from pathlib import Path

from lensgate.adapters.config.load import builtin_config

REFERENCE = Path(__file__).parents[2] / "docs" / "lenses.md"


def test_list_needs_no_repository_and_imports_nothing_heavy(cli):
    done = cli("lenses", "list", env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert done.code == 0
    assert all(name in done.out for name in ("insider-abuse", "DEFERRED", "reachability", "simplicity"))
    imported = {line.rpartition("|")[2].strip() for line in done.err.splitlines()}
    assert "pydantic" in imported
    assert not imported & {"anthropic", "litellm", "prefect", "duckdb", "mistralrs"}


def test_list_includes_the_projects_own_lenses(cli, repo):
    repo.write({".lensgate/lenses/ours.md": "---\nlens: ours\npanel: voting\n---\nIs it so?"})
    lenses = cli("lenses", "list", "--format", "json", cwd=repo.path).json["lenses"]
    assert [(lens["name"], lens["question"]) for lens in lenses if lens["file"]] == [("ours", "Is it so?")]


def test_describe(cli):
    out = cli("lenses", "describe", "malicious-insider").out
    assert all(text in out for text in ("insider-abuse", "Objective", "When to use it", "run on no capable model"))
    unknown = cli("lenses", "describe", "insider-abus")
    assert unknown.code == 2
    assert "Did you mean `insider-abuse`" in unknown.err


def test_validate_reports_problems_as_json_too(cli, repo):
    repo.write({".lensgate/config.yaml": "\nexclud: [a]\n"})
    done = cli("lenses", "validate", "--format", "json", cwd=repo.path)
    assert (done.code, done.json["valid"]) == (2, False)
    assert [(each["file"], each["key"]) for each in done.json["problems"]] == [(".lensgate/config.yaml:2", "exclud")]


def test_the_reference_page_is_fresh_and_quotes_each_focus(cli):
    page = REFERENCE.read_text(encoding="utf-8")
    assert page == cli("lenses", "list", "--format", "markdown").out, "Run the command at the top of docs/lenses.md"
    assert all(f"\n{lens.focus}\n" in page for lens in builtin_config().contract.lenses)
