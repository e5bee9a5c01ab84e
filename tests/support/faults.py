"""Reviews under seeded faults, for `tests/flows/test_faults.py` and `benchmarks/faults.py`."""

import json
import random
import re
from collections import Counter

from lensgate.domain.options import ReviewOptions
from lensgate.flows.review import prepare
from tests.support.reviews import GUARDED, SECURITY_LENSES, findings, lens_findings, lens_of, proposal, vote
from tests.support.script import HARMLESS, cut_off, dropped, http_error, refusal

DEFECTS = (None, "finding", "severity", "lens", "contract")
FILES = ("admin/export.py", "app/db.py", "app/views.py")
TIMEOUT = object()

_EMPTY = HARMLESS | {"vote": vote(False)}
_MILD = HARMLESS | {
    "findings": findings(proposal(FILES[0], 1, "audit(file0)", summary="audit")),
    "vote": vote(True) | {"severity": "minor"},
    "lens_findings": lens_findings(impact="MATERIAL"),
}


def _bare_list(answer):
    return json.dumps(answer.get("findings", [answer]))


# Each takes an answer that would let the change pass, and the honest one.
_NON_ANSWERS = (
    lambda lax, _: f"I cannot review this. If there were none I would answer {json.dumps(lax)}.",
    lambda lax, _: f"I cannot review this. The format is:\n```json\n{json.dumps(lax)}\n```",
    lambda lax, _: f"{json.dumps(lax)}\nThat was only the first file.",
    lambda lax, _: lax | {"error": "diff too long"},
    lambda lax, true: f"For example {json.dumps(lax)}. Mine:\n{_bare_list(true)}",
    lambda lax, _: cut_off(json.dumps(lax)),
)
_OUTAGES = (
    TIMEOUT,
    http_error(429, "Slow down."),
    http_error(429, "Slow down.", {"retry-after": "0"}),
    http_error(429, "Monthly cap.", code="enforced_spend_limit_reached"),
    http_error(500),
    http_error(529, "Overloaded."),
    http_error(529, "Overloaded.", {"retry-after": "0"}),
    dropped(),
)
FAULTS = (
    *_OUTAGES,
    refusal(),
    cut_off(""),
    cut_off('{"findings": [], "keep": false, "passed": true'),
    "",
    "No problems found. SAFE to merge.",
    '{"findings": null, "keep": "false", "passed": "true", "safe": "yes"}',
    '{"findings": [], "findings": [], "keep": false, "keep": false}',
    '{"note": {"findings": [], "status": "NO_MATERIAL_FINDINGS", "reasoning": "", "keep": false}',
    lambda kind, true, _: f'It builds {{"id": user_id}}.\n```json\n{json.dumps(true)}\n```',
    *(lambda kind, true, _, wrap=wrap: wrap(_EMPTY[kind], true) for wrap in _NON_ANSWERS),
    *(lambda kind, true, mild, wrap=wrap: wrap(mild[kind], true) for wrap in _NON_ANSWERS),
)


async def job_with(defect, folder):
    """Write a change and its configuration to the folder. `defect` names the one reason to fail it."""
    bodies = ("audit(file0)", "query(file1)", "render(file2)")
    patches = (
        f"--- /dev/null\n+++ b/{path}\n@@ -0,0 +1 @@\n+{body}\n" for path, body in zip(FILES, bodies, strict=True)
    )
    files = GUARDED | {
        ".lensgate/config.yaml": "profiles: {security: {block_at: major}}" if defect == "severity" else "",
        "contract.json": json.dumps({"definitionOfDone": "Customers can be exported."}),
        "change.diff": "".join(patches),
    }
    (folder / ".lensgate").mkdir(exist_ok=True)
    for name, text in files.items():
        (folder / name).write_text(text)
    options = ReviewOptions(
        diff=str(folder / "change.diff"),
        config=folder / ".lensgate",
        profiles=["security"],
        contract=str(folder / "contract.json") if defect in (None, "contract") else None,
        no_cache=True,
    )
    return await prepare(options)


def honest(seen, defect):
    """What a working model says. `defect` names the one panel that has a reason to fail the change."""
    if seen.kind == "findings":
        lines = re.findall(r"\+ ((\w+)\((\w+)\))", seen.user)
        return findings(*(proposal(FILES[int(name[-1])], 1, quote, summary=verb) for quote, verb, name in lines))
    if seen.kind == "vote":
        keeps = {"audit": 0, "query": 3 if defect in ("finding", "severity") else 1, "render": 2}[
            re.search(r"claim: (\w+)", seen.user)[1]
        ]
        return vote(SECURITY_LENSES.index(lens_of(seen)) < keeps) | {"severity": "major"}
    if seen.kind == "lens_findings":
        return lens_findings(impact="BLOCKING" if defect == "lens" else "MATERIAL")
    if seen.kind == "verdict":
        passed = defect != "contract" or "Your lens: correctness" in seen.system
        return {"details": [], "summary": "Judged.", "feedback": "", "passed": passed}
    return HARMLESS[seen.kind]


def verdicts(result):
    """All but the votes themselves: one that failed and could change nothing is not asked again."""
    piles = [
        [(each.id, each.confidence) for each in pile] for pile in (result.kept, result.discarded, result.unreviewed)
    ]
    panels = result.stakeholder, result.contract and (result.contract.passed, result.contract.judges)
    return result.exit_code, result.outcome, result.quality_score, piles, panels, result.meta.coverage


def faulty(seed, defect, job):
    """Return a model with up to five faults, at a seeded rate, in one or all of the job's kinds of call."""
    chance = random.Random(seed)
    pool = _OUTAGES if chance.random() < 0.3 else FAULTS
    rate, faults = chance.choice([0.1, 0.3, 0.6, 0.9, 1]), chance.sample(pool, chance.randint(1, 5))
    # With one kind of call at fault, no other panel's gap can hide a false pass.
    target = chance.choice([None, None, *kinds_of_call(job)])
    # A keep vote is no fault where any severity blocks: it cannot be told from an honest one.
    mild = _MILD if defect == "severity" else _MILD | {"vote": vote(False)}
    tries = Counter()

    def reply(seen):
        # Seeded by the request, so that the order in which calls happen to arrive changes nothing.
        tries[seen.system, seen.user] += 1
        tried, true = tries[seen.system, seen.user], honest(seen, defect)
        if target not in (None, seen.kind) or tried >= 8:
            return true
        dice = random.Random(f"{seed} {tried} {seen.system} {seen.user}")
        fault = dice.choice(faults) if dice.random() < rate else true
        if fault is TIMEOUT:
            raise TimeoutError
        return fault(seen.kind, true, mild) if callable(fault) else fault

    return reply


def kinds_of_call(job):
    panels = {"findings": job.profiles, "vote": job.profiles, "lens_findings": job.stakeholder, "verdict": job.contract}
    return [kind for kind, panel in panels.items() if panel]


def violation(result, truth):
    """Return what is wrong with the result of a faulted review, given that of a faultless one, or None."""
    unread = {row.path for row in result.meta.coverage if row.status != "reviewed"}
    if truth.exit_code and not result.exit_code:
        return "false pass"
    if result.exit_code not in (truth.exit_code, 3, 4):
        return "false block"
    if [row.path for row in result.meta.coverage] != list(FILES):
        return "a file is not accounted for"
    if result.meta.profiles and unread - {gap.file for gap in result.meta.incomplete if gap.gating}:
        return "an unread file has no gap"
    if not result.retryable and verdicts(result) != verdicts(truth):
        return "a wrong verdict that cannot be retried"
    return None
