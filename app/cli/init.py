"""`lensgate init`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from lensgate.cli.agents import Agent
from lensgate.cli.console import emit, say


class Ci(StrEnum):
    github = "github"
    gitlab = "gitlab"


_NEXT = {
    Ci.github: (
        "Add a model's key as an Actions secret: ANTHROPIC_API_KEY, OPENAI_API_KEY or GEMINI_API_KEY.",
        "In a public repository, allow pull_request_target for lensgate.yml under Settings > Actions > Policies. "
        "GitHub blocks that event there by default.",
        "On github.com, uncomment `cache-mode: write` in lensgate.yml, or every run pays for every answer again.",
        "Merge these files into the default branch. The workflows run from there, starting with the next request.",
        "Require the `lensgate` check, and a code owner's review of .github/ and .lensgate/.",
    ),
    Ci.gitlab: (
        "Add a model's key as a masked CI/CD variable: ANTHROPIC_API_KEY, OPENAI_API_KEY or GEMINI_API_KEY.",
        "For comments and accepts, add GITLAB_TOKEN: a project access token with the Reporter role and the api scope. "
        "On GitLab.com that needs a paid tier. On Free, use the personal token of an account made for this.",
        'Clear "Protect variable" on both. Protected variables do not reach merge request pipelines.',
        'Turn on "Pipelines must succeed".',
        "An author can edit their own request's pipeline. To prevent it, keep the pipeline in another project and "
        'name it under "CI/CD configuration file".',
    ),
}


def init(
    repo: Annotated[Path, typer.Option(metavar="DIR", help="A folder of the repository.")] = Path(),
    ci: Annotated[Ci | None, typer.Option(help="Also write a pipeline that reviews every request.")] = None,
    source: Annotated[
        str | None, typer.Option(metavar="URL", help="Where CI installs lensgate from. By default, as this copy was.")
    ] = None,
    agent: Annotated[Agent | None, typer.Option(help="Also write this coding agent's skill and MCP entry.")] = None,
    stop_hook: Annotated[bool, typer.Option("--stop-hook", help="Also review whenever that agent stops.")] = False,
    model: Annotated[
        str | None, typer.Option(metavar="NAME", help="What that agent's reviews use. With no key, its own program.")
    ] = None,
) -> None:
    """Write a commented .lensgate/ folder, and on request a CI pipeline or an agent's files. Overwrites nothing."""
    from lensgate.adapters.config.agent_files import agent_files
    from lensgate.adapters.config.scaffold import pipeline_files, proposed_excludes, starter_files, write_new
    from lensgate.adapters.forges.install_source import checked_source, own_source
    from lensgate.adapters.git.repository import Repository
    from lensgate.domain.errors import UsageError

    found = Repository.find(repo)
    if found and found.bare:
        raise UsageError(f"{found.root} has no working tree.", "Run this in a checkout.")
    if source is not None and ci is None:
        raise UsageError("--source is a setting of the CI pipeline.", "Add --ci github or --ci gitlab.")
    if (stop_hook or model) and agent is None:
        raise UsageError(
            "--stop-hook and --model are settings of a coding agent.", "Add --agent, such as --agent claude."
        )
    if agent and not found:
        raise UsageError("An agent's reviews need a git repository.", "Run `git init` first.")
    if ci:
        source = own_source() if source is None else checked_source(source)
    root = found.root if found else repo.absolute()
    branch = _branch_name(found.default_branch() if found and ci else None)
    excludes = proposed_excludes(found) if found else []
    model, about_model = _agent_model(agent, model) if agent else (None, "")
    for_agent = agent_files(root, agent, model, stop_hook=stop_hook) if agent else None
    outcomes = dict(write_new(root, starter_files(excludes) | (pipeline_files(ci, source, branch) if ci else {})))
    for path, written in outcomes.items():
        emit(f"Wrote {path}" if written else f"Kept {path}, which exists")
    for line in for_agent.write() if for_agent else ():
        emit(line)
    say(f"Edit the files in {root / '.lensgate'}, then check them with `lensgate lenses validate`.")
    if found:
        say("They apply to your own reviews while uncommitted, and to everyone's once they are on the base branch.")
    else:
        say("This is not a git repository, so commands read them only with `--config .lensgate`.")
    if excludes:
        say("\n  ".join(["Some files look generated. To save their tokens, turn this on in config.yaml:", *excludes]))
    if ci:
        _next_steps(ci, source, branch, outcomes)
    if agent:
        _agent_steps(agent, about_model)


def _agent_model(agent: Agent, named: str | None) -> tuple[str | None, str]:
    """Return the model to write into the agent's files, and a sentence on it. The user's default needs no entry."""
    from lensgate.adapters.config.agent_files import AGENTS
    from lensgate.adapters.config.load import load_local
    from lensgate.adapters.models.agent_programs import AGENT_PROGRAMS, installed_programs
    from lensgate.adapters.models.catalog import NO_MODEL_REMEDY, default_model, endpoint_problem, resolve_endpoint

    config = load_local(None)
    if not named and (default := default_model(config)):
        return None, f"Reviews use each person's default model. Yours is {default}."
    own = AGENTS[agent].program
    programs = [AGENT_PROGRAMS[own]] if own else installed_programs()
    model = named or next((each.model for each in programs if config.allows(each.model)), None)
    if model is None:
        return None, f"Reviews need a model. {NO_MODEL_REMEDY}"
    problem = endpoint_problem(resolve_endpoint(model, config.model_settings)[0])
    return model, problem or f"New entries review with {model}. Try it with `lensgate doctor --model {model}`."


def _agent_steps(agent: Agent, about_model: str) -> None:
    import shutil

    from lensgate.adapters.config.agent_files import AGENTS

    steps = [
        *([] if shutil.which("lensgate") else ["Put `lensgate` on PATH, which is where the agent looks for it."]),
        about_model,
        "Commit these files to the base branch. The agent's reviews apply only the rules that are there.",
        AGENTS[agent].activate,
        "Make lensgate a required check with --ci. An agent with a shell can get around a local review.",
    ]
    say("\n".join(["", "To review from the agent:", *(f"  {n}. {step}" for n, step in enumerate(steps, 1))]))


def _branch_name(ref: str | None) -> str:
    """Return the ref's branch, or guess `main`. A wrong guess is safe: the check never reports, so nothing merges."""
    return ref.split("/", 3 if ref.startswith("refs/remotes/") else 2)[-1] if ref else "main"


def _next_steps(ci: Ci, source: str | None, branch: str, written: dict[str, bool]) -> None:
    steps = list(_NEXT[ci])
    if ci is Ci.gitlab and not written.get(".gitlab-ci.yml"):
        steps.insert(0, "Add `- local: .gitlab/lensgate.yml` under `include:` in .gitlab-ci.yml.")
    if pipeline := next((path for path in written if path.endswith("/lensgate.yml") and written[path]), None):
        if ci is Ci.github:
            steps.insert(0, f"Check that `{branch}` is the branch to guard. {pipeline} says how to add another.")
        steps.insert(
            0,
            f"Check that CI can reach {source}, the INSTALL_SOURCE in {pipeline}."
            if source
            else f"Set INSTALL_SOURCE in {pipeline}: this copy was not installed from a URL. Until then the job fails.",
        )
    say("\n".join(["", "To make it a required check:", *(f"  {n}. {step}" for n, step in enumerate(steps, 1))]))
