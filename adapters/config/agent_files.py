"""The files that connect a coding agent to lensgate. Entries are added to the agent's settings, and none is changed."""

import json
import os
import shlex
import shutil
import tomllib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from lensgate.adapters.config.library import builtin_files
from lensgate.adapters.config.scaffold import require_ordinary_folders, write_new
from lensgate.domain.errors import UsageError

_TIMEOUT_S = 1860
"""A minute more than a review's default deadline."""
_KEYS = ("ANTHROPIC_API_KEY", "OPENAI_API_KEY", "GEMINI_API_KEY")
# Codex gives a server only the variables that are named. A key must not travel without its address.
_CODEX_VARIABLES = (
    *_KEYS, "ANTHROPIC_BASE_URL", "OPENAI_BASE_URL", "OPENAI_API_BASE", "GEMINI_API_BASE", "GOOGLE_GEMINI_BASE_URL",
    "OLLAMA_API_BASE", "CODEX_HOME", "CODEX_API_KEY", "LENSGATE_HOME", "LENSGATE_MODEL", "LENSGATE_USER_CONFIG",
    "XDG_CONFIG_HOME", "XDG_DATA_HOME", "HTTPS_PROXY", "NO_PROXY",
)  # fmt: skip


@dataclass(frozen=True, kw_only=True)
class AgentLayout:
    """Where an agent keeps a project's settings, and in what form."""

    skill: str
    servers: str
    server_options: dict[str, Any]
    server_arguments: tuple[str, ...] = ()
    hooks: str
    stop_event: str = "Stop"
    hook: Callable[[str], dict[str, Any]]
    hook_defaults: dict[str, Any] = field(default_factory=dict)
    program: str | None
    """The prefix of the models that its own program serves."""
    activate: str


def _nested_hook(timeout: int) -> Callable[[str], dict[str, Any]]:
    return lambda command: {"hooks": [{"type": "command", "command": command, "timeout": timeout}]}


AGENTS = {
    "claude": AgentLayout(
        skill=".claude/skills/lensgate/SKILL.md",
        servers=".mcp.json",
        server_options={"type": "stdio"},
        hooks=".claude/settings.json",
        hook=_nested_hook(_TIMEOUT_S),
        program="claude-code",
        activate="Start Claude Code here, and approve the lensgate server when it asks.",
    ),
    "codex": AgentLayout(
        skill=".agents/skills/lensgate/SKILL.md",
        servers=".codex/config.toml",
        server_options={"env_vars": _CODEX_VARIABLES, "startup_timeout_sec": 60, "tool_timeout_sec": _TIMEOUT_S},
        hooks=".codex/hooks.json",
        hook=_nested_hook(_TIMEOUT_S),
        program="codex",
        activate="Start Codex here, and trust the project. A hook runs only once you have trusted it under /hooks.",
    ),
    "gemini": AgentLayout(
        skill=".gemini/skills/lensgate/SKILL.md",
        servers=".gemini/settings.json",
        # Gemini CLI withholds keys from a server unless they are named.
        server_options={"env": {name: f"${{{name}:-}}" for name in _KEYS}, "timeout": _TIMEOUT_S * 1000},
        hooks=".gemini/settings.json",
        stop_event="AfterAgent",
        hook=_nested_hook(_TIMEOUT_S * 1000),
        program="gemini-cli",
        activate="Start Gemini CLI here, and trust the folder.",
    ),
    "cursor": AgentLayout(
        skill=".cursor/rules/lensgate.mdc",
        servers=".cursor/mcp.json",
        server_options={"type": "stdio"},
        server_arguments=("--repo", "${workspaceFolder}"),
        hooks=".cursor/hooks.json",
        stop_event="stop",
        hook=lambda command: {"command": command, "timeout": _TIMEOUT_S},
        hook_defaults={"version": 1},
        program=None,
        activate="Open this folder in Cursor, and turn on the lensgate server in its MCP settings.",
    ),
}


@dataclass(frozen=True)
class AgentFiles:
    """What is to be written, all worked out first, so that a file that cannot be edited leaves the rest untouched."""

    root: Path
    skill: dict[str, bytes]
    settings: dict[str, str | None]
    """Each file's new text, or None if it has lensgate's entries already."""

    def write(self) -> Iterator[str]:
        """Write the files, and say what became of each."""
        for path, written in write_new(self.root, self.skill):
            yield f"Wrote {path}" if written else f"Kept {path}, which exists"
        for path, text in self.settings.items():
            if text is None:
                yield f"Kept {path}, which names lensgate already"
            elif dict(write_new(self.root, {path: text.encode()}))[path]:
                yield f"Wrote {path}"
            else:
                _replace(self.root / path, text)
                yield f"Added lensgate to {path}"


def agent_files(root: Path, agent: str, model: str | None, *, stop_hook: bool) -> AgentFiles:
    layout, flags = AGENTS[agent], ["--model", model] if model else []
    server = {"command": "lensgate", "args": ["mcp", *layout.server_arguments, *flags], **layout.server_options}
    add_server = _add_toml_server if layout.servers.endswith(".toml") else _add_json_server
    edits: list[tuple[str, Callable[[str], str]]] = [(layout.servers, lambda text: add_server(text, server))]
    if stop_hook:
        command = shlex.join(["lensgate", "stop-hook", "--agent", agent, *flags])
        edits.append((layout.hooks, lambda text: _add_hook(text, layout, command)))
    for path in (layout.skill, *dict(edits)):
        require_ordinary_folders(root, path)
    settings: dict[str, str | None] = {}
    for path, edit in edits:
        try:
            before = settings.get(path) or _read(root / path)
            settings[path] = settings.get(path) if (after := edit(before)) == before else after
        except (OSError, ValueError, TypeError, AttributeError) as error:
            remedy = f"Nothing was written. Correct it, or move it away and merge it back. It needs:\n{edit('')}"
            raise UsageError(f"lensgate cannot add to {root / path}: {error}.", remedy) from None
    return AgentFiles(root, {layout.skill: _skill(layout, flags)}, settings)


def _skill(layout: AgentLayout, flags: list[str]) -> bytes:
    [template] = builtin_files("policies", "examples/agents", "skill.md")
    text = template.data.replace(b" --untracked\n", f" {shlex.join(['--untracked', *flags])}\n".encode())
    return text.replace(b"name: lensgate\n", b"alwaysApply: false\n") if layout.skill.endswith(".mdc") else text


def _read(path: Path) -> str:
    if path.is_symlink():
        raise ValueError("it is a symbolic link")
    return path.read_bytes().decode("utf-8-sig") if path.exists() else ""


def _add_toml_server(text: str, server: dict[str, Any]) -> str:
    """Append a table, which keeps the file's comments and layout."""
    if "lensgate" in tomllib.loads(text).get("mcp_servers", {}):
        return text
    table = "".join(f"{key} = {json.dumps(value)}\n" for key, value in server.items())
    added = (f"{text}\n" if text else "") + f"[mcp_servers.lensgate]\n{table}"
    tomllib.loads(added)  # An inline `mcp_servers` cannot be added to.
    return added


def _add_json_server(text: str, server: dict[str, Any]) -> str:
    settings = json.loads(text.strip() or "{}")
    if "lensgate" in settings.setdefault("mcpServers", {}):
        return text
    settings["mcpServers"]["lensgate"] = server
    return _json(settings)


def _add_hook(text: str, layout: AgentLayout, command: str) -> str:
    settings = layout.hook_defaults | json.loads(text.strip() or "{}")
    hooks = settings.setdefault("hooks", {}).setdefault(layout.stop_event, [])
    if "lensgate stop-hook" in json.dumps(hooks):
        return text
    hooks.append(layout.hook(command))
    return _json(settings)


def _json(settings: dict[str, Any]) -> str:
    return json.dumps(settings, indent=2, ensure_ascii=False) + "\n"


def _replace(path: Path, text: str) -> None:
    """Replace a file in one step, with the same permissions, as it may hold keys."""
    draft = path.with_name(f"{path.name}.{os.getpid()}.tmp")
    try:
        draft.touch(0o600, exist_ok=False)
        draft.write_bytes(text.encode())
        shutil.copymode(path, draft)
        draft.replace(path)
    except OSError as error:
        draft.unlink(missing_ok=True)
        raise UsageError(f"Could not write {path}: {error.strerror}.", "Check the space and permissions.") from None
