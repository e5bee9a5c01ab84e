"""Choosing a model for every role, and making sure before the first call that each can be used."""

from collections.abc import Iterable

from lensgate.adapters.models.agent_programs import describe_installed
from lensgate.adapters.models.catalog import (
    NO_MODEL_REMEDY,
    PREFERRED_MODEL,
    default_model,
    endpoint_problem,
    resolve_endpoint,
)
from lensgate.domain.calls import ModelEndpoint
from lensgate.domain.errors import UsageError
from lensgate.domain.job import Job
from lensgate.domain.settings import Config
from lensgate.domain.voting.selection import models_by_role

UNCHOSEN = ""
"""The default model's name when nothing names one and no key picks one. It matters only if some role needs it."""


def with_default_model(config: Config, *, dry_run: bool) -> tuple[Config, list[str]]:
    chosen = default_model(config)
    assumed = chosen is None and dry_run
    default = chosen or (PREFERRED_MODEL if dry_run else UNCHOSEN)
    notices = [f"No key was found and no default model is named, so this plan assumes {default}."] if assumed else []
    return config.model_copy(update={"models": config.models | {"default": default}}), notices


def panel_models(job: Job) -> set[str]:
    """Return the finders', voters' and judges' models. A stakeholder lens reports on its own, in its status."""
    if not (job.change.readable or (job.change.files and job.recall.findings)):
        return set()
    judges = job.config.contract.lenses if job.contract else ()
    voting = {model for profile in job.profiles for model in models_by_role(profile, job.config).values()}
    return voting | {job.config.judge_model(lens.id) for lens in judges}


def resolve_endpoints(models: Iterable[str], config: Config) -> tuple[dict[str, ModelEndpoint], list[str]]:
    endpoints, notices = {}, []
    for model in sorted(models):
        if model == UNCHOSEN:
            allowed = " for a model that `forbid_models` allows" if config.forbid_models else ""
            remedy = describe_installed() + NO_MODEL_REMEDY
            raise UsageError(f"No model is named, and no provider's key is set{allowed}.", remedy)
        endpoints[model], about = resolve_endpoint(model, config.model_settings, ask_server=True)
        notices += about
    return endpoints, notices


def endpoint_problems(job: Job) -> list[str]:
    problems = [endpoint_problem(job.endpoints[model]) for model in sorted(panel_models(job))]
    if job.config.limits.max_cost_usd is not None:
        problems += [
            f"limits.max_cost_usd cannot be enforced, as {endpoint.model} has no known price. "
            "Give it a `price` under model_settings, or limit max_tokens instead."
            for endpoint in job.endpoints.values()
            if endpoint.price is None
        ]
    return list(dict.fromkeys(filter(None, problems)))


def require_usable_endpoints(job: Job) -> None:
    if problems := endpoint_problems(job):
        raise UsageError("\n".join(problems))
