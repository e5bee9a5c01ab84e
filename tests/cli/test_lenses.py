from pathlib import Path

import pytest

from lensgate.adapters.config.load import builtin_config, load_local
from lensgate.adapters.config.new_lens import write_lens
from lensgate.domain.errors import UsageError
from tests.support.reviews import injection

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


def test_a_new_stakeholder_lens_runs_as_the_command_says(cli, repo, models):
    made = cli("lenses", "new", "billing", "--panel", "stakeholder", cwd=injection(repo).path / "app")
    assert (made.code, made.out) == (0, f"Wrote {repo.path}/.lensgate/lenses/billing.md\n")
    assert "lensgate review --lens billing --lens-draft" in made.err
    done = cli("review", "--lens", "billing", "--lens-draft", "--lens-only", "--format", "json", cwd=repo.path)
    assert [lens["status"] for lens in done.json["stakeholder"]["lenses"]] == ["NO_MATERIAL_FINDINGS"]


def test_new_lenses_are_valid_in_use_even_with_names_that_yaml_would_misread(tmp_path):
    for name, panel in (("null", "voting"), ("007", "contract"), ("on", "stakeholder")):
        path = write_lens(name, panel, None, tmp_path, tmp_path)
    path.write_text(path.read_text().replace("status: DRAFT", "status: READY").replace("# safety_", "safety_"))
    (tmp_path / "config.yaml").write_text("profiles: {security: {lenses: ['null']}}\ncontract: {lenses: ['007']}\n")
    config = load_local(None, tmp_path)
    assert [lens.id for lens in (*config.profiles["security"].lenses, *config.contract.lenses)] == ["null", "007"]
    assert config.stakeholder_lenses["on"].status == "READY"


@pytest.mark.parametrize("name", ["impact", "malicious-insider", "ours", "all", "README", "../up", "a.md", ""])
def test_a_new_lens_replaces_nothing(tmp_path, name):
    ours = write_lens("ours", "voting", None, tmp_path, None)
    ours.write_text("Mine.")
    with pytest.raises(UsageError):
        write_lens(name, "stakeholder", None, tmp_path, None)
    assert ([path for path in tmp_path.rglob("*") if path.is_file()], ours.read_text()) == ([ours], "Mine.")
