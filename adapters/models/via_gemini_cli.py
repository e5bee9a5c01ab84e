"""Gemini CLI as a model, through its headless mode."""

import json
import os
import re
from pathlib import Path

from lensgate.adapters.models import agent_provider as agent
from lensgate.adapters.models.agent_provider import AgentProvider, Invocation, Transcript
from lensgate.adapters.models.provider import ProviderError, Reply
from lensgate.domain.calls import ModelEndpoint, Request

_SIGN_IN_FILES = ("oauth_creds.json", "google_accounts.json", "gemini-credentials.json", ".env")
_SETTINGS = {
    "tools": {"core": []},
    "hooksConfig": {"enabled": False},
    "skills": {"enabled": False},
    "experimental": {"enableAgents": False, "autoMemory": False},
    "context": {"includeDirectoryTree": False, "memoryBoundaryMarkers": []},
    "general": {"maxAttempts": 1, "enableAutoUpdate": False, "enableAutoUpdateNotification": False},
    "privacy": {"usageStatisticsEnabled": False},
}
_DENY_TOOLS = '[[rule]]\ntoolName = "*"\ndecision = "deny"\npriority = 999\n'
# A version that lost the session's message must not be able to answer "nothing found".
_PROMPT = "Reply now, as instructed. If no evidence came before this line, reply only with the word MISSING."
_AUTHENTICATION_FAILED = 41


class GeminiCliProvider(AgentProvider):
    def prepare(self, endpoint: ModelEndpoint, request: Request, scratch: Path) -> Invocation:
        # A home of its own, as Gemini CLI always loads the GEMINI.md in the user's, and saves each chat there.
        own = Path(os.environ.get("GEMINI_CLI_HOME") or Path.home()) / ".gemini"
        home = scratch / ".gemini"
        agent.link_existing(_SIGN_IN_FILES, own, home)
        if not (home / ".env").exists():
            (home / ".env").touch()  # It ends the search of the folders above.
        (home / "settings.json").write_text(json.dumps(_SETTINGS | {"security": {"auth": _sign_in_method(own)}}))
        (scratch / "deny.toml").write_text(_DENY_TOOLS)
        # In a prompt, `@PATH` attaches a file and `/NAME` runs a command. A session's messages are sent as they are.
        message = {"id": "evidence", "type": "user", "content": [{"text": f"Evidence:\n\n{request.user}"}]}
        session = {"sessionId": "lensgate", "projectHash": "lensgate", "messages": [message]}
        (scratch / "session.json").write_text(json.dumps(session))
        arguments = [
            "--output-format=stream-json",
            f"--session-file={scratch / 'session.json'}",
            f"--policy={scratch / 'deny.toml'}",
            "--approval-mode=default",
            "--extensions=none",
            f"--allowed-mcp-server-names={scratch.name}",  # No server has this name, and an empty list allows all.
        ]
        env = {
            "GEMINI_CLI_HOME": str(scratch),
            "GEMINI_SYSTEM_MD": str(scratch / "system.md"),
            "GEMINI_CLI_TRUST_WORKSPACE": "true",
            "GEMINI_CLI_NO_RELAUNCH": "true",
            "GEMINI_SANDBOX": "false",
            "NO_BROWSER": "true",
            "TMPDIR": str(scratch),  # Its error reports hold the whole request.
        }
        if endpoint.api_base:
            env["GOOGLE_GEMINI_BASE_URL"] = endpoint.api_base
        return Invocation(arguments, _PROMPT, env)

    def read(self, endpoint: ModelEndpoint, transcript: Transcript) -> Reply:
        if transcript.exit_code == _AUTHENTICATION_FAILED:
            raise agent.not_signed_in(endpoint, transcript.stderr)
        result = transcript.of_type("result")[-1]
        if any(event["status"] == "success" for event in transcript.of_type("tool_result")):
            raise agent.offered_tools(endpoint)
        if result["status"] != "success":
            error = result.get("error") or transcript.of_type("error")[-1]
            raise _failure(endpoint, transcript.exit_code, error["message"])
        stats = result["stats"]
        return Reply(
            "".join(event["content"] for event in transcript.of_type("message") if event["role"] == "assistant"),
            input_tokens=stats["input_tokens"],
            output_tokens=max(stats["output_tokens"], stats["total_tokens"] - stats["input_tokens"]),  # With thinking.
            cache_read_tokens=stats["cached"],
        )


def _sign_in_method(folder: Path) -> dict[str, str]:
    """Take this one choice from the user's settings, a JSON file with comments. Others could not be overridden."""
    file = folder / "settings.json"
    chosen = re.search(rb'"selectedType"\s*:\s*"([\w-]+)"', file.read_bytes()) if file.is_file() else None
    return {"selectedType": chosen[1].decode()} if chosen else {}


def _failure(endpoint: ModelEndpoint, exit_code: int | None, message: str) -> ProviderError:
    if re.search(r"exhausted your|usage limit", message, re.IGNORECASE):
        return agent.usage_limit_reached(endpoint, message)
    if "API key not valid" in message:
        return agent.not_signed_in(endpoint, message)
    status = (exit_code or 0) + 256  # It exits with the HTTP status, of which a process keeps the low byte.
    return agent.request_failed(endpoint, status if status >= 400 else None, message)
