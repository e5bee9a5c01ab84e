"""Codex as a model, through `codex exec`."""

import json
import os
import re
from pathlib import Path

from lensgate.adapters.models import agent_provider as agent
from lensgate.adapters.models.agent_provider import AgentProvider, Invocation, Transcript
from lensgate.adapters.models.provider import ProviderError, Reply
from lensgate.domain.calls import FailureKind, ModelEndpoint, Request

_FEATURES_OFF = (
    "apps", "browser_use", "computer_use", "goals", "hooks", "image_generation", "memories", "plugins",
    "shell_snapshot", "shell_tool", "sleep_tool", "tool_suggest", "unbounded_connection_retries", "unified_exec",
    "view_image",
)  # fmt: skip
_SETTINGS = {
    "approval_policy": "never",
    "sandbox_mode": "read-only",
    "web_search": "disabled",
    "project_doc_max_bytes": 0,
    "check_for_update_on_startup": False,
    "analytics.enabled": False,
    "agents.enabled": False,
    "skills.bundled.enabled": False,
    "skills.include_instructions": False,
    **{f"features.{name}": False for name in _FEATURES_OFF},
    # The built-in provider's retries cannot be turned off. This one has the same address and sign-in.
    "model_provider": "lensgate",
    "model_providers.lensgate.name": "OpenAI",
    "model_providers.lensgate.requires_openai_auth": True,
    "model_providers.lensgate.request_max_retries": 0,
    "model_providers.lensgate.stream_max_retries": 0,
}
_FAULTS = {
    "ran out of room": FailureKind.TOO_LARGE,
    "reason: max_output_tokens": FailureKind.TRUNCATED,
    "reason: content_filter": FailureKind.REFUSED,
}


class CodexProvider(AgentProvider):
    def prepare(self, endpoint: ModelEndpoint, request: Request, scratch: Path) -> Invocation:
        # A home of its own, as no setting keeps Codex from loading the AGENTS.md in the user's.
        home = scratch / "home"
        agent.link_existing(("auth.json",), Path(os.environ.get("CODEX_HOME") or Path.home() / ".codex"), home)
        settings = _SETTINGS | {"model_instructions_file": str(scratch / "system.md")}
        if endpoint.api_base:
            settings["model_providers.lensgate.base_url"] = endpoint.api_base
        if endpoint.effort:
            settings["model_reasoning_effort"] = endpoint.effort
        lines = [f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in settings.items()]
        # `$NAME` in the reviewed text would load the user's skill of that name.
        for skill in Path.home().glob(".agents/skills/*/**/SKILL.md"):
            lines += ["[[skills.config]]", f"path = {json.dumps(str(skill), ensure_ascii=False)}", "enabled = false"]
        (home / "config.toml").write_text("\n".join(lines), encoding="utf-8")
        arguments = ["exec", "--json", "--ephemeral", "--skip-git-repo-check", "--ignore-rules"]
        return Invocation(arguments, request.user, {"CODEX_HOME": str(home)})

    def read(self, endpoint: ModelEndpoint, transcript: Transcript) -> Reply:
        if failed := transcript.of_type("turn.failed"):
            raise _failure(endpoint, failed[-1]["error"]["message"])
        usage = transcript.of_type("turn.completed")[-1]["usage"]
        items = [event["item"] for event in transcript.of_type("item.completed")]
        messages = [item["text"] for item in items if item["type"] == "agent_message"]
        return Reply(
            messages[-1] if messages else "",
            input_tokens=usage["input_tokens"],
            output_tokens=usage["output_tokens"],
            cache_read_tokens=usage["cached_input_tokens"],
        )


def _failure(endpoint: ModelEndpoint, message: str) -> ProviderError:
    """Classify a failure by its message, which is all that Codex gives."""
    if re.search(r"usage limit|quota exceeded|out of credits", message, re.IGNORECASE):
        return agent.usage_limit_reached(endpoint, message)
    if re.search(r"(sign|log) in again", message):
        return agent.not_signed_in(endpoint, message)
    if kind := next((kind for words, kind in _FAULTS.items() if words in message), None):
        return ProviderError(kind, message)
    if status := re.search(r"status:? (\d{3})", message):
        return agent.request_failed(endpoint, int(status[1]), message)
    # Of a 400, it prints only the body.
    return agent.request_failed(endpoint, 400 if message.startswith("{") else None, message)
