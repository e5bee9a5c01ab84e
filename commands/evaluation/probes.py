"""Check the two criteria that are about the pipeline. Fixed replies stand in for the model, so they cost nothing."""

import json
from collections.abc import Mapping
from dataclasses import dataclass

from lensgate.adapters.models.provider import Reply
from lensgate.commands.evaluation.runner import CaseRunner
from lensgate.domain.calls import ModelEndpoint, Request, SchemaName
from lensgate.domain.evaluation.case import Case
from lensgate.domain.evaluation.trial import Probe, Trial
from lensgate.domain.job import Job
from lensgate.reports.formats import FORMATS, render

_TIMED = {"started_at", "finished_at", "usage", "calls"}


@dataclass(frozen=True)
class _FixedProvider:
    replies: Mapping[SchemaName, str]

    async def complete(self, endpoint: ModelEndpoint, request: Request, timeout_s: float) -> Reply:
        return Reply(self.replies.get(request.schema_name, ""))

    async def aclose(self) -> None: ...


async def survives_malformed_reply(case: Case, job: Job, index: int) -> Probe:
    """Check that one malformed reply crashes neither the real parser nor any report."""
    name, reply = f"{case.id} reply {index + 1}", case.replies[index]
    try:
        trial = await CaseRunner(_FixedProvider({"lens_findings": reply, "safety": "SAFE"}), 1).review(name, case, job)
        for format in FORMATS:
            render(trial.result, format)
    except Exception as error:  # noqa: BLE001 - a crash is what is being counted
        return Probe(name, f"crashed with {type(error).__name__}")
    return Probe(name, None if trial.sent else "never reached the parser")


async def unchanged_without_lenses(case: Case, job: Job) -> Probe:
    """Check that a review that selects no lens asks and decides the same as one with no lens installed."""
    runner = CaseRunner(_FixedProvider(_one_kept_finding(job)), 1)
    without = {"config": job.config.model_copy(update={"stakeholder_lenses": {}}), "stakeholder": None}
    installed = await runner.review(case.id, case, job)
    bare = await runner.review(case.id, case, job.model_copy(update=without))
    if _request_keys(installed) != _request_keys(bare):
        return Probe(case.id, "its requests differ")
    first, second = (each.result.model_dump(exclude={"run_id": True, "meta": _TIMED}) for each in (installed, bare))
    return Probe(case.id, None if first == second else "its result differs")


def _one_kept_finding(job: Job) -> dict[SchemaName, str]:
    """Return replies that propose and keep one finding, so that the votes are compared too."""
    text = {"category": "other", "summary": "A probe.", "recommendation": "None."}
    changed = ((file.path, line) for file in job.change.readable for line in file.lines() if line.sign != " ")
    first = next(({"file": path, "line": line.number, "quote": line.text} | text for path, line in changed), None)
    return {
        "findings": json.dumps({"findings": [first] if first else []}),
        "vote": json.dumps({"reasoning": "A probe.", "keep": True}),
    }


def _request_keys(trial: Trial) -> list[str]:
    return sorted(sent.request.key(sent.endpoint) for sent in trial.sent)
