"""Draft guidelines from a project's false alarms. This writes nothing to the project, and no review reads a draft."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from lensgate.adapters.config.load import check_local
from lensgate.adapters.models.catalog import endpoint_problem
from lensgate.adapters.models.gateway import Gateway
from lensgate.adapters.store.answers import AnswerStore
from lensgate.adapters.store.dispositions import decisions_for
from lensgate.adapters.store.past_findings import past_findings
from lensgate.adapters.store.project import project_slug
from lensgate.commands.dry_run import planned_call
from lensgate.commands.session import today
from lensgate.domain.calls import Call, CallFailed, FailureKind
from lensgate.domain.errors import LensgateError, UsageError
from lensgate.domain.globs import matches
from lensgate.domain.learning import Draft, FalseAlarm, false_alarms, occurrences, uncited
from lensgate.domain.relay import relay_notices
from lensgate.domain.settings import Config, Limits
from lensgate.domain.usage import total_usage
from lensgate.flows.prepare import open_repository
from lensgate.stages.choose_models import resolve_endpoints, with_default_model
from lensgate.stages.learning.draft import Checked, draft_call, fitting
from lensgate.stages.relay import with_relay


@dataclass(frozen=True)
class LearnOptions:
    repo: Path | None = None
    config: Path | None = None
    since: datetime | None = None
    at_least: int = 2
    model: str | None = None
    relay: Path | None = None
    dry_run: bool = False
    no_cache: bool = False


async def learn(options: LearnOptions) -> Draft:
    repo = open_repository(options.repo)
    if repo is None:
        raise UsageError("This is not a git repository.", "Run it inside the project, or pass --repo DIR.")
    project = project_slug(repo)
    config, notices = check_local(repo, options.config, model=options.model)
    config = with_relay(config, options.relay, options.model, dry_run=options.dry_run)
    alarms = _new_false_alarms(project, config, options.since)
    if occurrences(alarms) < options.at_least:
        return Draft(project=project, status="too_little_history", sources=tuple(alarms), notices=tuple(notices))

    config, assumed = with_default_model(config, dry_run=options.dry_run)
    endpoints, sized = resolve_endpoints([config.models["default"]], config)
    [endpoint] = endpoints.values()
    problem = endpoint_problem(endpoint)
    if problem and not options.dry_run:
        raise UsageError(problem)
    shown = fitting(alarms, config.guidelines, options.at_least, endpoint)
    if occurrences(shown) < options.at_least:
        remedy = "Choose a model with a larger window, or shorten guidelines.md."
        raise UsageError(f"Too few false alarms fit in a request to {endpoint.model}.", remedy)
    notices += [*assumed, *sized, *filter(None, [problem])]
    if len(shown) < len(alarms):
        notices.append(f"Only {len(shown):,} of {len(alarms):,} false alarms fit: people's first, then the latest.")

    call = draft_call(shown, config.guidelines, options.at_least, endpoint)
    cached = not (options.no_cache or config.relay)
    answers = AnswerStore(None, read_cache=cached, write_cache=cached)
    planned = planned_call(call, answers)
    draft = Draft(project=project, status="dry_run", sources=tuple(shown), call=planned, notices=tuple(notices))
    return draft if options.dry_run else await _ask(draft, call, config.limits, answers)


def _new_false_alarms(project: str, config: Config, since: datetime | None) -> list[FalseAlarm]:
    decisions = [*config.decisions, *decisions_for(project)]
    alarms = false_alarms(past_findings(project, (each.finding for each in decisions)), decisions, today())
    wanted = (each for each in alarms if (not since or each.at >= since) and not matches(each.file, config.exclude))
    return uncited(wanted, config.guidelines)


async def _ask(draft: Draft, call: Call[Checked], limits: Limits, answers: AnswerStore) -> Draft:
    async with Gateway(limits, answers) as gateway:
        try:
            rules, refused = (await gateway.ask(call)).value
            outcome: dict[str, object] = {"status": "drafted", "rules": tuple(rules), "refused": tuple(refused)}
        except CallFailed as failed:
            if failed.failure.kind is not FailureKind.AWAITED:
                remedy = "Run it again, or with another --model. `lensgate doctor` checks a model."
                raise LensgateError(f"No rules were drafted, as the call failed ({failed}).", remedy) from None
            outcome = {"status": "awaited"}
    usage = total_usage(gateway.records, sum(each.latency_s for each in gateway.records), None)
    notices = (*draft.notices, *gateway.notices, *relay_notices(gateway.records))
    return draft.model_copy(update=outcome | {"usage": usage, "notices": notices})
