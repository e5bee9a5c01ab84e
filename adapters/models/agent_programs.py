"""The coding agents whose programs can stand in for a model, and what is known about each without running it."""

import os
import shutil
from dataclasses import dataclass
from pathlib import Path

from lensgate.domain.calls import Effort, Isolation, ModelEndpoint
from lensgate.domain.settings import ModelSettings

OWN_DEFAULT = "default"
"""The name that leaves the choice of model to the program."""
NAME_PATTERN = r"[A-Za-z0-9][!-~]*"
"""A name is passed as an argument, so it must not look like a flag."""


@dataclass(frozen=True, kw_only=True)
class AgentProgram:
    title: str
    executable: str
    model: str
    """The model that messages suggest."""
    sign_in: str
    tested_version: str
    isolation: Isolation
    """`tool-free` only where the tests see on the wire that the model is offered no tool."""
    efforts: tuple[Effort, ...] = ()

    def path(self) -> str | None:
        """Find the program. Relative entries of PATH are skipped, as they lead into the reviewed repository."""
        folders = [folder for folder in os.get_exec_path() if Path(folder).is_absolute()]
        return shutil.which(self.executable, path=os.pathsep.join(folders))


AGENT_PROGRAMS = {
    "claude-code": AgentProgram(
        title="Claude Code",
        executable="claude",
        model="claude-code/sonnet",
        sign_in="Run `claude auth login`.",
        tested_version="2.1.358",
        isolation="tool-free",
        efforts=("low", "medium", "high", "xhigh", "max"),
    ),
    "gemini-cli": AgentProgram(
        title="Gemini CLI",
        executable="gemini",
        model="gemini-cli/flash",
        sign_in="Run `gemini` and sign in.",
        tested_version="0.72.0",
        isolation="tool-free",
    ),
    "codex": AgentProgram(
        title="Codex",
        executable="codex",
        model="codex/default",
        sign_in='Run `codex login`, with cli_auth_credentials_store left at "file".',
        tested_version="0.177.3",
        isolation="behavioral",  # Its catalogue gives each model `exec` and `apply_patch`, whatever the settings.
        efforts=("low", "medium", "high", "xhigh"),
    ),
}
"""By the prefix of their models' names."""


def installed_programs() -> list[AgentProgram]:
    return [program for program in AGENT_PROGRAMS.values() if program.path()]


def describe_installed() -> str:
    """Name each program on PATH with the flag that chooses it, as lines that end in a newline."""
    return "".join(
        f"{program.title} is installed. To review on its sign-in, pass --model {program.model}"
        f"{'' if program.isolation == 'tool-free' else ' (it needs `allow_tools` in your own config.yaml)'}\n"
        for program in installed_programs()
    )


def command_line(endpoint: ModelEndpoint) -> list[str] | None:
    """Return the program with any arguments that the user's `command` gives it, or None if it is missing."""
    if not endpoint.command:
        found = AGENT_PROGRAMS[endpoint.vendor].path()
        return [found] if found else None
    program = Path(endpoint.command[0]).expanduser()
    return [str(program), *endpoint.command[1:]] if program.is_absolute() and shutil.which(program) else None


def find_problem(endpoint: ModelEndpoint) -> str | None:
    program = AGENT_PROGRAMS[endpoint.vendor]
    if not command_line(endpoint):
        return (
            f"{endpoint.model} runs {program.title}, and `{(*endpoint.command, program.executable)[0]}` was not found. "
            "Install it, or give its full path as the model's `command` in your own config.yaml."
        )
    if program.isolation != "tool-free" and not endpoint.allow_tools:
        return (
            f"{program.title} offers its model tools that cannot be turned off, so a hostile change could try to have "
            "a private file copied into a report. To use it for changes that you trust, put this in your own "
            f"config.yaml: model_settings: {{{endpoint.model}: {{allow_tools: true}}}}"
        )
    return None


def fill_settings(model: str, settings: ModelSettings) -> ModelSettings:
    """Assume sizes that every model of these programs has. No setting makes a program with tools `tool-free`."""
    has_tools = AGENT_PROGRAMS[model.partition("/")[0]].isolation != "tool-free"
    return settings.model_copy(
        update={
            "context_tokens": settings.context_tokens or 180_000,
            "max_output_tokens": settings.max_output_tokens or 32_000,
            "isolation": "behavioral" if has_tools else settings.isolation,
        }
    )
