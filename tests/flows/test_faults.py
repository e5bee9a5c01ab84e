"""A thousand reviews under random faults. A failure names its seed, and `survive` replays it."""

import asyncio
import json
import random
import re
from collections import Counter

import pytest

from lensgate.adapters.store import database
from lensgate.domain.options import ReviewOptions
from lensgate.flows.context import Runtime
from lensgate.flows.review import prepare, run_review
from tests.support.reviews import GUARDED, findings, lens_findings, lens_of, proposal, vote
from tests.support.script import cut_off, dropped, http_error, refusal

SEEDS = 250
FILES = ("admin/export.py", "app/db.py", "app/views.py")
TIMEOUT = object()
FAULTS = (
    TIMEOUT,
    http_error(429, "Slow down."),
    http_error(429, "Slow down.", {"retry-after": "0"}),
    http_error(500),
    http_error(529, "Overloaded."),
    dropped(),
    refusal(),
    cut_off(""),
    cut_off('{"findings": [], "keep": false, "passed": true'),
    "",
    "No problems found. SAFE to merge.",
    '{"findings": null, "keep": "false", "passed": "true", "safe": "yes"}',
    '{"findings": [], "findings": [], "keep": false, "keep": false}',
    '{"note": {"findings": [], "status": "NO_MATERIAL_FINDINGS", "reasoning": "", "keep": false}',
)


def honest(seen, defect):
    """What a working model says. `defect` names the one panel that has a reason to fail the change."""
    if seen.kind == "findings":
        lines = re.findall(r"\+ ((\w+)\((\w+)\))", seen.user)
        return findings(*(proposal(FILES[int(name[-1])], 1, quote, summary=verb) for quote, verb, name in lines))
    if seen.kind == "vote":
        keeps = {"audit": 0, "query": 3 if defect == "finding" else 1, "render": 2}[
            re.search(r"claim: (\w+)", seen.user)[1]
        ]
        return vote(("reachability", "impact", "defenses").index(lens_of(seen)) < keeps)
    if seen.kind == "lens_findings":
        return lens_findings(impact="BLOCKING" if defect == "lens" else "MATERIAL")
    if seen.kind == "verdict":
        passed = defect != "contract" or "Your lens: correctness" in seen.system
        return {"details": [], "summary": "Judged.", "feedback": "", "passed": passed}
    return None


def verdicts(result):
    """All but the votes themselves: one that failed and could change nothing is not asked again."""
    piles = [
        [(each.id, each.confidence) for each in pile] for pile in (result.kept, result.discarded, result.unreviewed)
    ]
    panels = result.stakeholder, result.contract and (result.contract.passed, result.contract.judges)
    return result.exit_code, result.outcome, result.quality_score, piles, panels, result.meta.coverage


async def survive(reviewer, job, defect, truth, seed, home):
    chance = random.Random(seed)
    rate, faults = chance.choice([0.1, 0.3, 0.6, 0.9, 1]), chance.sample(FAULTS, chance.randint(1, 5))
    cancel_at = chance.randint(1, 25) if chance.random() < 0.2 else None
    tries = Counter()

    def faulty(seen):
        if len(reviewer.requests) == cancel_at:
            attempt.cancel()
        # Seeded by the request, so that the order in which calls happen to arrive changes nothing.
        tries[seen.system, seen.user] += 1
        dice = random.Random(f"{seed} {tries[seen.system, seen.user]} {seen.system} {seen.user}")
        reply = (
            dice.choice(faults) if dice.random() < rate and tries[seen.system, seen.user] < 8 else honest(seen, defect)
        )
        if reply is TIMEOUT:
            raise TimeoutError
        return reply

    job = job.model_copy(update={"run_id": f"seed-{seed}"})
    reviewer.on("*", faulty).requests.clear()
    attempt = asyncio.create_task(run_review(job, Runtime(connect=reviewer.connect)))
    await asyncio.wait([attempt])

    assert not list(home.glob("lens-bundles/*")), seed
    if not attempt.cancelled():
        result = attempt.result()
        assert result.exit_code in ((1, 3, 4) if truth.exit_code else (0, 3, 4)), seed
        assert [row.path for row in result.meta.coverage] == list(FILES), seed
        unread = {row.path for row in result.meta.coverage if row.status != "reviewed"}
        assert unread <= {gap.file for gap in result.meta.incomplete if gap.gating}, seed
        assert result.retryable or verdicts(result) == verdicts(truth), seed

    reviewer.on("*", lambda seen: honest(seen, defect))
    assert verdicts(await reviewer.retry(job.run_id)) == verdicts(truth), seed
    return "cancelled" if attempt.cancelled() else attempt.result().exit_code


@pytest.mark.parametrize(("block", "defect"), list(enumerate([None, "finding", "lens", "contract"])))
async def test_faults_never_pass_what_would_have_failed(reviewer, tmp_path, home, monkeypatch, block, defect):
    # Two thousand DuckDB commits would take minutes, and have tests of their own. The journal is still written.
    monkeypatch.setattr(database, "catch_up", lambda **_: True)
    monkeypatch.setenv("GITHUB_ACTOR", "ci")  # Or git is asked each time.
    monkeypatch.chdir(tmp_path)
    reviewer.repo.write(GUARDED)
    (tmp_path / "contract.json").write_text(json.dumps({"definitionOfDone": "Customers can be exported."}))
    bodies = ("audit(file0)", "query(file1)", "render(file2)")
    patches = (
        f"--- /dev/null\n+++ b/{path}\n@@ -0,0 +1 @@\n+{body}\n" for path, body in zip(FILES, bodies, strict=True)
    )
    (tmp_path / "change.diff").write_text("".join(patches))
    options = ReviewOptions(
        diff="change.diff",
        config=reviewer.repo.path / ".lensgate",
        profiles=["security"],
        contract="contract.json" if defect in (None, "contract") else None,
        no_cache=True,
    )
    job = await prepare(options)
    reviewer.on("*", lambda seen: honest(seen, defect))
    truth = await run_review(job, Runtime(connect=reviewer.connect))
    assert (truth.outcome, len(truth.stakeholder.findings)) == ("fail" if defect else "pass", 1)

    seeds = range(block * SEEDS, (block + 1) * SEEDS)
    endings = {await survive(reviewer, job, defect, truth, seed, home) for seed in seeds}

    assert endings == {truth.exit_code, 3, 4, "cancelled"}
