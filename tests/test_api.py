import pytest

import lensgate
from tests.support.reviews import by_lens, findings, injection, proposal
from tests.support.script import refusal


def test_review_retry_and_load(repo, models):
    models.on("findings", findings(proposal())).on("vote", by_lens(impact=refusal()))

    first = lensgate.review(repo=injection(repo).path, profiles="security")
    models.on("vote", by_lens())
    second = lensgate.retry(first.run_id)

    assert (first.exit_code, first.retryable, second.exit_code, second.retryable) == (4, True, 1, False)
    assert isinstance(second, lensgate.ReviewResult)
    assert lensgate.load_result(repo=repo.path) == second
    assert "app/db.py" in lensgate.render(second, "markdown")


async def test_both_twins_work_under_a_running_loop(repo, models):
    injection(repo)
    assert (await lensgate.areview(repo=repo.path)).outcome == "pass"
    assert lensgate.review(repo=repo.path).meta.usage.cached == 2
    assert [call.cached for call in lensgate.dry_run(repo=repo.path).calls] == [True, True]


def test_mistakes_raise(repo):
    with pytest.raises(lensgate.UsageError, match="not a git repository"):
        lensgate.review(repo=repo.path / "absent")
    with pytest.raises(TypeError, match="bsae"):
        lensgate.review(bsae="main")
    with pytest.raises(lensgate.UsageError, match="No run is stored"):
        lensgate.load_result(repo=repo.path)


@pytest.mark.parametrize(("text", "message"), [('{"schema_version": 2}', "Upgrade lensgate"), ("{", "damaged")])
def test_a_result_that_cannot_be_read_says_why(tmp_path, text, message):
    (tmp_path / "result.json").write_text(text)
    with pytest.raises(lensgate.UsageError, match=message):
        lensgate.load_result(tmp_path / "result.json")
