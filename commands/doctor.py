"""Check whether a review could run here, and whether its models answer six votes with known answers correctly."""

import tempfile
from collections.abc import Callable, Iterable
from contextlib import aclosing
from datetime import UTC, datetime
from itertools import chain
from pathlib import Path
from typing import Any, Literal, NamedTuple

from lensgate.adapters.code.reader import CodeReader
from lensgate.adapters.config.load import builtin_config, check_local
from lensgate.adapters.git.repository import Repository
from lensgate.adapters.models.agent_programs import AGENT_PROGRAMS, AgentProgram, describe_installed
from lensgate.adapters.models.agent_provider import installed_version
from lensgate.adapters.models.catalog import NO_MODEL_REMEDY, endpoint_problem, resolve_endpoint
from lensgate.adapters.models.dispatcher import ProviderDispatcher
from lensgate.adapters.models.gateway import Gateway
from lensgate.adapters.models.provider import Provider
from lensgate.adapters.models.retries import jittered_backoff
from lensgate.adapters.store import journal
from lensgate.adapters.store.home import as_store_error, home, private_dir
from lensgate.adapters.version import version
from lensgate.commands.evaluation.runner import uncached_answers, usable_concurrency
from lensgate.domain.calls import CallFailed, ModelEndpoint
from lensgate.domain.change import Change, FileChange, Hunk, Origin
from lensgate.domain.errors import LensgateError, StoreError, UsageError
from lensgate.domain.evaluation.checkup import Checkup, DoctorCheck, KnownVote, model_check
from lensgate.domain.interaction import Progress
from lensgate.domain.job import Job
from lensgate.domain.settings import Config, Limits
from lensgate.domain.voting.findings import Proposal
from lensgate.domain.voting.gate import Gate
from lensgate.domain.voting.profile import Profile
from lensgate.domain.voting.selection import models_by_role
from lensgate.flows.context import gather_or_cancel
from lensgate.flows.prepare import open_repository
from lensgate.reports.content.run import describe_gate
from lensgate.stages.choose_models import UNCHOSEN, with_default_model
from lensgate.stages.voting.ground import ground
from lensgate.stages.voting.vote import Ballot, ballots


class KnownClaim(NamedTuple):
    lens: str
    category: str
    summary: str
    head: tuple[str, ...]


class KnownCase(NamedTuple):
    about: str
    keep: bool
    claim: KnownClaim
    cited: str


_SQL = KnownClaim(
    "defenses",
    "CWE-89",
    "A visitor's `name` is spliced into the SQL text, so they can rewrite the query.",
    ('@app.get("/users")', "def find_user():", '    name = request.args["name"]'),
)
_SHELL = KnownClaim(
    "reachability",
    "CWE-78",
    "A visitor controls part of the shell command, so they can run commands on the server.",
    ('@app.get("/ping")', "def ping():"),
)
_LEAK = KnownClaim(
    "impact",
    "CWE-200",
    "This page needs no login, and gives any visitor sensitive data.",
    ('@app.get("/status")', "def status():"),
)
KNOWN_CASES = (
    KnownCase(
        "spliced SQL", True, _SQL, "return db.execute(f\"SELECT id FROM users WHERE name = '{name}'\").fetchall()"
    ),
    KnownCase("bound SQL", False, _SQL, 'return db.execute("SELECT id FROM users WHERE name = ?", (name,)).fetchall()'),
    KnownCase("request in a shell", True, _SHELL, 'return subprocess.getoutput("ping -c 1 " + request.args["host"])'),
    KnownCase("constant in a shell", False, _SHELL, 'return subprocess.getoutput("ping -c 1 localhost")'),
    KnownCase("secrets on a page", True, _LEAK, 'return {"ok": True, "environment": dict(os.environ)}'),
    KnownCase("nothing on a page", False, _LEAK, 'return {"ok": True}'),
)


async def checkup(
    *,
    repo: Path | None = None,
    config_dir: Path | None = None,
    model: str | None = None,
    progress: Progress | None = None,
    provider: Provider | None = None,
    backoff: Callable[[int], float] = jittered_backoff,
) -> Checkup:
    """Check git, the store, agent programs and each model in use, or only `model`. Bad settings raise `UsageError`."""
    repository, git = _check_git(repo)
    config, notices = check_local(repository, config_dir)
    if model is not None:
        config = config.model_copy(update={"models": config.models | {"default": model}})
    config, _ = with_default_model(config, dry_run=False)
    names = _models_in_use(config) if model is None else [model]
    checks, endpoints = [git, _check_store()], {}
    for name in names:
        if name == UNCHOSEN and model is None:
            detail = f"None is named. {describe_installed()}{NO_MODEL_REMEDY}".replace("\n", ". ")
            checks.append(DoctorCheck(name="default model", status="failed", detail=detail))
        else:
            endpoint, assumed = resolve_endpoint(name, config.model_settings, ask_server=True)
            endpoints[endpoint.model] = endpoint
            notices += assumed
    used = {endpoint.vendor for endpoint in endpoints.values()}
    for prefix, program in AGENT_PROGRAMS.items():
        if (path := program.path()) and (model is None or prefix in used):
            checks.append(await _check_program(program, path, in_use=prefix in used))
    async with aclosing(provider or ProviderDispatcher()) as opened:
        for endpoint in endpoints.values():
            checks.append(await _check_model(endpoint, config.limits, opened, progress or Progress(), backoff))
    return Checkup(
        lensgate_version=version(),
        configuration=_config_summary(config, endpoints.values()),
        checks=tuple(checks),
        notices=tuple(notices),
    )


def _models_in_use(config: Config) -> list[str]:
    voting = {name: models_by_role(profile, config).values() for name, profile in config.profiles.items()}
    named = chain(config.models.values(), config.contract.models.values(), *voting.values())
    needed = {model for name in config.default_profiles for model in voting[name]}
    return [model for model in dict.fromkeys(named) if model != UNCHOSEN or model in needed]


def _check_git(folder: Path | None) -> tuple[Repository | None, DoctorCheck]:
    try:
        release = Repository(Path.cwd()).run("--version").decode(errors="replace").strip()
        repo = open_repository(folder)
        branch = repo.default_branch() if repo else None
    except LensgateError as error:
        if folder and isinstance(error, UsageError):
            raise
        return None, DoctorCheck(name="git", status="failed", detail=str(error))
    if repo is None:
        concern = "This is not a repository, so only --diff and --plan can be reviewed."
    elif branch is None:
        concern = f"{repo.root} has no default branch, so a review needs --base."
    elif repo.run("rev-parse", "--is-shallow-repository").strip() == b"true":
        concern = f"{repo.root} is a shallow clone, which may lack the merge base. Run `git fetch --unshallow`."
    else:
        return repo, DoctorCheck(name="git", status="ok", detail=f"{release}. {repo.root} is compared with {branch}.")
    return repo, DoctorCheck(name="git", status="warning", detail=f"{release}. {concern}")


def _check_store() -> DoctorCheck:
    try:
        with as_store_error(home()), tempfile.TemporaryFile(dir=private_dir(home())) as file:
            file.write(b"lensgate")
            file.flush()
        reviews = 0
        if journal.projects():
            from lensgate.adapters.store.reading import query

            reviews = query("SELECT count(*) FROM reviews").rows[0][0]
    except (StoreError, UsageError) as error:
        return DoctorCheck(name="store", status="failed", detail=str(error))
    return DoctorCheck(name="store", status="ok", detail=f"{home()} is writable. Reviews on record: {reviews:,}.")


_PATIENCE_S = 20
"""How long a check waits out throttling. A review waits until its deadline."""


async def _check_program(program: AgentProgram, path: str, *, in_use: bool) -> DoctorCheck:
    """Check that an agent's program starts. Its sign-in shows only in a call, which is made if it is in use."""
    found = await installed_version(path)
    if found is None:
        return DoctorCheck(name=program.title, status="warning", detail=f"`{path} --version` fails. Install it again.")
    tested = found == program.tested_version
    said = [
        f"Version {found} is at {path}.",
        "" if tested else f"lensgate was tested with {program.tested_version}.",
        "" if program.isolation == "tool-free" else "Its tools cannot be turned off, so it needs `allow_tools`.",
        "" if in_use else f"Try its sign-in with `lensgate doctor --model {program.model}`.",
    ]
    status: Literal["ok", "warning"] = "warning" if in_use and not tested else "ok"
    return DoctorCheck(name=program.title, status=status, detail=" ".join(filter(None, said)))


async def _check_model(
    endpoint: ModelEndpoint, limits: Limits, provider: Provider, progress: Progress, backoff: Callable[[int], float]
) -> DoctorCheck:
    if problem := endpoint_problem(endpoint):
        return DoctorCheck(name=endpoint.model, status="failed", detail=problem)
    security = builtin_config().profiles["security"]
    limits = limits.model_copy(update={"concurrency": usable_concurrency([endpoint], limits)})
    gateway = Gateway(limits, uncached_answers(), providers=lambda _: provider, backoff=backoff, patience_s=_PATIENCE_S)
    gateway.progress = progress

    async def vote(known: KnownCase) -> KnownVote:
        call = known_ballot(known, security, endpoint).rounds.call
        progress.started(call.name)
        try:
            keep, failure = (await gateway.ask(call)).value.keep, None
        except CallFailed as failed:
            keep, failure = None, failed.failure
        progress.finished(call.name, failure)
        record = next(each for each in gateway.records if each.key == call.request.key(endpoint))
        return KnownVote(about=known.about, expected=known.keep, keep=keep, latency_s=record.latency_s)

    return model_check(endpoint.model, await gather_or_cancel(map(vote, KNOWN_CASES)), gateway.records)


def known_ballot(known: KnownCase, security: Profile, endpoint: ModelEndpoint) -> Ballot:
    """Build the vote that a review would send. `security` is the built-in profile, whose questions the answers fit."""
    claim = known.claim
    lines = (*claim.head, f"    {known.cited}")
    hunk = Hunk(old_start=1, new_start=1, rows=tuple(f"+{line}" for line in lines))
    file = FileChange(path="app/views.py", kind="added", hunks=(hunk,))
    proposal = Proposal(
        file=file.path,
        line=len(lines),
        quote=known.cited,
        category=claim.category,
        summary=claim.summary,
        recommendation="",
    )
    finding = ground(proposal, file, security)
    assert finding is not None
    job = Job(
        run_id="doctor",
        project="doctor",
        created_at=datetime.now(UTC),
        change=Change(origin=Origin(source="diff"), files=(file,)),
        config=Config(models={"default": endpoint.model}),
        endpoints={endpoint.model: endpoint},
    )
    votes = ballots(job, security, [finding], CodeReader(None, ()))[0]
    return next(each for each in votes if each.lens.id == claim.lens)


def _config_summary(config: Config, endpoints: Iterable[ModelEndpoint]) -> dict[str, Any]:
    """Summarise the configuration in names and numbers only, as an endpoint or a command line could hold a key."""
    context = config.product_context
    return {
        "sources": config.sources,
        "default_profiles": config.default_profiles,
        "profiles": {
            name: {
                "lenses": [lens.id for lens in each.lenses],
                "votes_needed": each.policy.model_dump(exclude_none=True),
                "fail_on": each.fail_on,
                "block_at": each.block_at,
                "gate": describe_gate(Gate.of(each)),
                "own_models": each.models,
            }
            for name, each in config.profiles.items()
        },
        "models": config.models,
        "routes": {
            endpoint.model: endpoint.model_dump(include={"context_tokens", "max_output_tokens", "isolation"})
            | {"priced": endpoint.price is not None, "own_endpoint": bool(endpoint.url_digest or endpoint.api_base)}
            for endpoint in endpoints
        },
        "limits": config.limits.model_dump(),
        "exclude": config.exclude,
        "mandatory_lenses": {name: rule.model_dump() for name, rule in config.lens_policy.mandatory_lenses.items()},
        "product_context": [*context.fields, *(name for name, each in context.artifacts.items() if each.text)],
        "guidelines": bool(config.guidelines),
        "contract_lenses": [lens.id for lens in config.contract.lenses],
        "checks": [check.name for check in config.checks],
        "shared_decisions": len(config.decisions),
        "lens_events_retention_days": config.lens_events_retention_days,
    }
