"""Claude Code as a model, through `claude --print`."""

from pathlib import Path

from lensgate.adapters.models import agent_provider as agent
from lensgate.adapters.models.agent_provider import AgentProvider, Invocation, Transcript
from lensgate.adapters.models.provider import ProviderError, Reply
from lensgate.domain.calls import FailureKind, ModelEndpoint, Request

# `--bare` would be shorter, but it also turns off a subscription's sign-in.
_ARGUMENTS = (
    "--print",
    "--output-format=stream-json",
    "--verbose",
    "--safe-mode",
    "--tools=",
    "--setting-sources=",
    "--strict-mcp-config",
    "--disable-slash-commands",
    "--no-session-persistence",
)
_ENV = {
    # Otherwise `@PATH` in the reviewed text attaches that file, even with every tool off.
    "CLAUDE_CODE_DISABLE_ATTACHMENTS": "1",
    "CLAUDE_CODE_DISABLE_AUTO_MEMORY": "1",
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    "CLAUDE_CODE_MAX_RETRIES": "0",
}


class ClaudeCodeProvider(AgentProvider):
    def prepare(self, endpoint: ModelEndpoint, request: Request, scratch: Path) -> Invocation:
        env = _ENV | ({"ANTHROPIC_BASE_URL": endpoint.api_base} if endpoint.api_base else {})
        effort = [f"--effort={endpoint.effort}"] if endpoint.effort else []
        return Invocation([*_ARGUMENTS, *effort, f"--system-prompt-file={scratch / 'system.md'}"], request.user, env)

    def read(self, endpoint: ModelEndpoint, transcript: Transcript) -> Reply:
        result = transcript.of_type("result")[-1]
        started = [event for event in transcript.of_type("system") if event["subtype"] == "init"]
        if started[0]["tools"]:
            raise agent.offered_tools(endpoint)
        errors = {event.get("error") for event in transcript.of_type("assistant")}
        fault = None
        if result.get("stop_reason") == "refusal":
            fault = FailureKind.REFUSED
        elif "max_output_tokens" in errors or (not result["is_error"] and result["num_turns"] > 1):
            fault = FailureKind.TRUNCATED  # It has the model go on after a cut, and returns only the last piece.
        elif result["is_error"]:
            raise _failure(endpoint, transcript, errors)
        usage = result["usage"]
        read, written = usage["cache_read_input_tokens"], usage["cache_creation_input_tokens"]
        return Reply(
            result["result"],
            input_tokens=usage["input_tokens"] + read + written,
            output_tokens=usage["output_tokens"],
            cache_read_tokens=read,
            cache_write_tokens=written,
            cost_usd=result.get("total_cost_usd"),
            fault=fault,
        )


def _failure(endpoint: ModelEndpoint, transcript: Transcript, errors: set[str | None]) -> ProviderError:
    result = transcript.of_type("result")[-1]
    message = result["result"]
    limits = [event["rate_limit_info"]["status"] for event in transcript.of_type("rate_limit_event")]
    if "authentication_failed" in errors:
        return agent.not_signed_in(endpoint, message)
    if "billing_error" in errors or ("rate_limit" in errors and "rejected" in limits):
        return agent.usage_limit_reached(endpoint, message)
    if result.get("terminal_reason") in ("prompt_too_long", "blocking_limit"):
        return ProviderError(FailureKind.TOO_LARGE, message)
    return agent.request_failed(endpoint, result.get("api_error_status"), message)
