"""Changes, jobs and model answers for tests of the stakeholder panel."""

from datetime import UTC, datetime
from functools import cache

from lensgate.adapters.code.reader import CodeReader
from lensgate.adapters.config.load import builtin_config
from lensgate.adapters.models.gateway import Gateway
from lensgate.adapters.store.answers import AnswerStore
from lensgate.adapters.store.home import home
from lensgate.domain.calls import ModelEndpoint
from lensgate.domain.change import Change, FileChange, Hunk, Origin
from lensgate.domain.interaction import Progress
from lensgate.domain.job import Job
from lensgate.domain.stakeholder.lens import LensPolicy, MandatoryRule, ProductContext
from lensgate.domain.stakeholder.validation import to_finding
from lensgate.flows.context import Engine, RunContext
from lensgate.flows.stakeholder import stakeholder_panel
from lensgate.stages.stakeholder.plan import models_needed, plan_lenses
from lensgate.stages.stakeholder.route import LensChoice, route

INSIDER, ENTERPRISE = "insider-abuse", "enterprise-readiness"
EXPORT = "app/admin/export.py"
CONTEXT = {
    "deployment_model": "multi-tenant SaaS",
    "target_customer": "banks",
    "privileged_role_model": "Support may read one customer for an open ticket.",
}
NO_CODE = CodeReader(None, ())
builtin = cache(builtin_config)


def lens(name=INSIDER, **changes):
    return builtin().stakeholder_lenses[name].model_copy(update=changes)


def added(path, *lines, **fields):
    hunks = (Hunk(old_start=1, new_start=1, rows=tuple(f"+{line}" for line in lines)),) if lines else ()
    return FileChange(path=path, hunks=hunks, **{"kind": "added"} | fields)


def change(*files, source="diff", **fields):
    files = files or [added(EXPORT, "@require_role('support')", "def export_all():", "    return csv(Customer.all())")]
    return Change(origin=Origin(source=source), files=tuple(sorted(files, key=lambda file: file.path)), **fields)


def config(*changed_lenses, mandatory=True, context=CONTEXT, **fields):
    rule = MandatoryRule(surface_globs=("**/admin/**",), lenses=(INSIDER,))
    settings = {
        "models": {"default": "test/model"},
        "stakeholder_lenses": builtin().stakeholder_lenses | {each.lens: each for each in changed_lenses},
        "lens_policy": LensPolicy(mandatory_lenses={"admin": rule} if mandatory else {}),
        "product_context": ProductContext(fields=context),
    }
    return builtin().model_copy(update=settings | fields)


def model_endpoint(model="test/model", **fields):
    defaults = {"provider": "litellm", "context_tokens": 200_000, "max_output_tokens": 8000}
    return ModelEndpoint(model=model, **defaults | fields)


async def route_and_plan(choice, the_change, settings, code, asker):
    routed = route(choice, the_change, settings.stakeholder_lenses, settings.lens_policy)
    return await plan_lenses(choice, routed, the_change, settings, code, asker)


async def job_for(the_change=None, settings=None, *, endpoints=(), run_id="run-1", code=NO_CODE, **choice):
    the_change, settings = the_change or change(), settings or config()
    plan, _ = await route_and_plan(LensChoice(**choice), the_change, settings, code, None)
    return Job(
        run_id=run_id,
        project="project",
        created_at=datetime.now(UTC),
        change=the_change,
        config=settings,
        endpoints={name: model_endpoint(name) for name in models_needed(plan, settings)}
        | {r.model: r for r in endpoints},
        stakeholder=plan,
    )


async def panel(job, model, *, read_cache=True):
    """The result, the account and the gateway's records."""
    folder = home() / "runs" / job.run_id
    answers = AnswerStore(folder, read_cache=read_cache, write_cache=True)
    async with Gateway(job.config.limits, answers, providers=lambda _: model, backoff=lambda _: 0) as gateway:
        code = CodeReader(job.change.revision, job.config.exclude)
        return *await stakeholder_panel(RunContext(job, Engine(), gateway, code, Progress(), folder)), gateway.records


def claim(of=INSIDER, *, evidence=(), **fields):
    """A finding as a model writes it."""
    place = {"kind": "file_line", "description": "Exports everyone.", "source": "diff", "path": EXPORT, "line": 3}
    return {
        "claim_key": "export-not-audited",
        "control_or_asset": "audit-log",
        "evidence": place | dict(evidence),
        "stakeholder_frame": f"The frame of {of}.",
        "middle_fields": dict.fromkeys(lens(of).middle_fields, "Stated."),
        "required_proof": "A test that the export is recorded.",
        "recommended_action": "Record the export.",
        "remediation_key": "record-export",
        "remediation_effect": "ADD",
        "severity": lens(of).severity[0],
        "decision_impact": "BLOCKING",
        "evidence_strength": "STRONG",
        "inference_status": "DIRECTLY_SUPPORTED",
        "urgency": "PRE_SHIP",
        "confidence_evidence_exists": "HIGH",
        "confidence_interpretation_correct": "HIGH",
        "confidence_consequence_material": "MEDIUM",
    } | fields


SHOWN = {EXPORT: {number: [f"{number} + line"] for number in (1, 2, 3, 9)}, "app/audit.py": {}}


def finding(of=INSIDER, **fields):
    return to_finding(claim(of, **fields), lens(of), SHOWN)


def reporting(*claims):
    return {"status": "FINDINGS", "findings": list(claims)}


def stored_text():
    return "".join(path.read_text() for path in home().rglob("*") if path.is_file())
