"""`lensgate mcp` and `lensgate stop-hook`, which a coding agent starts."""

from enum import StrEnum
from typing import Annotated

import typer

from lensgate.cli import flags


class Agent(StrEnum):
    claude = "claude"
    codex = "codex"
    gemini = "gemini"
    cursor = "cursor"


Base = Annotated[str | None, typer.Option(metavar="REF", help="Compare with this, and apply its rules.")]
Profiles = Annotated[list[str] | None, typer.Option("--profile", metavar="NAME", help="Repeatable.")]
Model = Annotated[str | None, typer.Option(metavar="NAME", help="For every role that has no model of its own.")]
MaxRounds = Annotated[int, typer.Option(metavar="N", min=1, help="Hand over to a person after this many reviews.")]


def mcp(
    repo: flags.Repo = None,
    base: Base = None,
    profiles: Profiles = None,
    model: Model = None,
    max_rounds: MaxRounds = 3,
    allow_incomplete: flags.AllowIncomplete = False,
    allow_transient: flags.AllowTransient = False,
) -> None:
    """Serve reviews to a coding agent, over MCP on stdin and stdout.

    The base commit, the profiles, the model and the tolerances are fixed when it starts.
    """
    given = dict(locals())

    from lensgate.cli.running import until_interrupted
    from lensgate.commands.agent_session import AgentSession, AgentSettings

    session = AgentSession(AgentSettings(**given))

    from lensgate.mcp_server import serve

    until_interrupted(serve(session))


def stop_hook(
    agent: Annotated[Agent, typer.Option(help="Whose hook this is.")],
    repo: flags.Repo = None,
    base: Base = None,
    profiles: Profiles = None,
    model: Model = None,
    max_rounds: MaxRounds = 3,
    allow_incomplete: flags.AllowIncomplete = False,
    allow_transient: flags.AllowTransient = False,
) -> None:
    """Review as a coding agent's stop hook, and send it back to fix what blocks.

    It reads the agent's event on stdin and answers on stdout. The exit code is no verdict.
    """
    given = {name: value for name, value in locals().items() if name != "agent"}

    import json
    import sys

    from lensgate.cli.console import emit, say
    from lensgate.cli.running import until_interrupted
    from lensgate.commands.agent_session import AgentSettings
    from lensgate.commands.stop_hook import answer_stop

    reply, message = until_interrupted(answer_stop(agent, sys.stdin.buffer.read(), AgentSettings(**given)))
    if message:
        say(message)
    emit(json.dumps(reply))
