"""A dry run says what the real run then does."""

import json

import pytest

from lensgate.commands.dry_run import preview
from lensgate.reports.formats import render_preview
from tests.support.reviews import GUARDED, injection

EXPORT = {"admin/export.py": "export_everything()\n"}


async def both(reviewer, **options):
    return preview(await reviewer.job(**options)), await reviewer.review(**options)


def words(plan):
    return " ".join(render_preview(plan, "text").split())


async def test_the_planned_calls_and_coverage_are_the_real_ones(reviewer, repo):
    large = {f"part_{n}.py": "".join(f"value_{n}_{line} = compute({line})\n" for line in range(2500)) for n in range(4)}
    injection(repo, base=GUARDED, change=large)

    for options in ({}, {"profiles": [], "lens_only": True, "lens": ["insider-abuse"]}):
        plan, result = await both(reviewer, **options)
        assert plan.coverage == result.meta.coverage
        assert {call.name for call in plan.calls} == {c.name for c in result.meta.calls if c.stage != "safety"}

    assert "unreviewed" in {row.status for row in plan.coverage}


@pytest.mark.parametrize(
    ("settings", "roles", "cause"),
    [
        ({"models": {"insider-abuse": "gemini/gemini-3.8-flash"}}, "Support may view one customer.", "GEMINI_API_KEY"),
        ({"model_settings": {"anthropic/claude-sonnet-5-5": {"isolation": "behavioral"}}}, "Support may view.", "tool"),
        ({}, "Support may view one customer at a time.\n" * 6000, "required artifacts"),
    ],
    ids=["no-key", "behavioural", "too-large"],
)
async def test_a_mandatory_lens_that_could_not_run_is_foretold(reviewer, repo, settings, roles, cause):
    context = "deployment_model: SaaS\nartifacts: {privileged_role_model: {path: roles.md}}\n"
    base = {".lensgate/config.yaml": json.dumps(settings), ".lensgate/product-context.yaml": context, "roles.md": roles}
    injection(repo, base=GUARDED | base, change=EXPORT)

    plan, result = await both(reviewer)

    assert result.exit_code == 4
    assert cause in plan.lenses[0].problem
    assert "blocks the review" in words(plan)


@pytest.mark.parametrize(("limit", "value"), [("max_tokens", 10_000), ("max_cost_usd", 0.05)])
async def test_a_limit_that_would_stop_a_call_is_foretold(reviewer, repo, limit, value):
    injection(repo)

    plan, result = await both(reviewer, limits={limit: value})

    assert limit in words(plan)
    assert (result.exit_code, result.meta.usage.calls, result.meta.usage.failed) == (4, 0, 0)
    assert (await reviewer.retry(result.run_id, limits={limit: value * 100})).outcome == "pass"
    assert preview(await reviewer.job()).limit_warning is None
