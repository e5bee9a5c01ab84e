import pytest

from lensgate.domain.errors import UsageError
from lensgate.domain.options import ReviewOptions
from lensgate.flows.caller import Caller
from lensgate.flows.review import prepare
from tests.support.config import write_user_config
from tests.support.reviews import GUARDED, findings, injection, proposal


async def test_a_diff_is_not_reviewed_without_the_rules_when_the_default_branch_is_missing(reviewer, repo, tmp_path):
    injection(repo, base=GUARDED, change={"admin/export.py": "export_everything()\n"})
    patch = tmp_path / "change.diff"
    repo.git("diff", "main", f"--output={patch}")
    repo.git("checkout", "-q", "--detach")
    repo.git("branch", "-D", "main", "feature")

    with pytest.raises(UsageError, match="--config DIR"):
        await reviewer.job(diff=patch)
    job = await reviewer.job(diff=patch, config=repo.path / ".lensgate")
    assert [selection.mandatory for selection in job.stakeholder.selections] == [True]


@pytest.mark.parametrize("edited", [None, "terms/done.yaml", "link", "folder"])
async def test_a_change_that_edits_or_redirects_its_contract_is_named(reviewer, repo, edited):
    injection(
        repo, base={"terms/done.yaml": "definition_of_done: All.\n", "old/done.yaml": "definition_of_done: Some.\n"}
    )
    if edited == "terms/done.yaml":
        repo.write({edited: "definition_of_done: Nothing.\n"})
    elif edited:
        repo.git("rm", "-q", "terms/done.yaml")
        link, target = ("terms", "old") if edited == "folder" else ("terms/done.yaml", "../old/done.yaml")
        (repo.path / link).parent.mkdir(exist_ok=True)
        (repo.path / link).symlink_to(target)
    repo.commit()

    job = await reviewer.job(contract=repo.path / "terms" / "done.yaml")

    assert any("edits its own contract" in notice for notice in job.notices) == bool(edited)


async def test_a_missing_key_is_reported_before_any_question(repo):
    injection(repo)
    with pytest.raises(UsageError, match="ANTHROPIC_API_KEY"):
        await prepare(ReviewOptions(repo=repo.path, lens=["insider-abuse"]), Caller(asker=object()))


async def test_a_key_never_picks_a_forbidden_model(reviewer, repo, monkeypatch):
    injection(repo)
    write_user_config("forbid_models: [Anthropic/*]")
    with pytest.raises(UsageError, match="for a model that `forbid_models` allows"):
        await reviewer.job()
    monkeypatch.setenv("OPENAI_API_KEY", "never-sent")
    assert list((await reviewer.job()).endpoints) == ["openai/gpt-6.2-sol"]


async def test_a_model_is_recorded_under_one_name_however_it_was_typed(reviewer, repo):
    injection(repo)
    result = await reviewer.on("findings", findings(proposal())).review(model="claude-sonnet-5-5")
    names = [*result.meta.profiles["security"].models.values(), *(vote.model for vote in result.kept[0].votes)]
    assert names == ["anthropic/claude-sonnet-5-5"] * 7
