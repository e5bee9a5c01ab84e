"""Every provider, declared once. To add one, write a `via_*.py` module and give it an entry in `PROVIDERS`."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import get_args

from lensgate.adapters.models import agent_programs, environment, local_files, prices, via_command
from lensgate.domain.calls import Effort, Isolation, ModelEndpoint
from lensgate.domain.settings import ModelSettings

_NO_RELAY = "A relay is not chosen by a model's name. Pass --relay DIR."


@dataclass(frozen=True, kw_only=True)
class ProviderSpec:
    """What is known about a provider without loading it. Its functions must use no network and import no SDK."""

    prefix: str | None
    """The part of a model's name before the slash. None takes every prefix that no other provider has."""
    class_path: str
    """`module:Class` of its `Provider`, which is imported by the first call."""
    isolation: Isolation
    """`tool-free` only if the model cannot be given tools. A model's own settings can override it."""
    find_problem: Callable[[ModelEndpoint], str | None]
    """Returns why no call to the endpoint could work, with the remedy."""
    fill_settings: Callable[[str, ModelSettings], ModelSettings] = lambda model, settings: settings
    """Returns the model's settings, completed with what the provider knows, such as its window and price."""
    caches_prompts: bool = False
    """Whether a request is cheaper when it starts as an earlier one did."""
    efforts: tuple[Effort, ...] = ()
    """The values of `effort` that it can pass on."""
    name_pattern: str = r"[!-.0-~][!-~]*"
    """What may follow the slash."""


def _agent_program(prefix: str, class_path: str) -> ProviderSpec:
    return ProviderSpec(
        prefix=prefix,
        class_path=class_path,
        isolation=agent_programs.AGENT_PROGRAMS[prefix].isolation,
        find_problem=agent_programs.find_problem,
        fill_settings=agent_programs.fill_settings,
        efforts=agent_programs.AGENT_PROGRAMS[prefix].efforts,
        name_pattern=agent_programs.NAME_PATTERN,
    )


# The keys are stored with each run, as `ModelEndpoint.provider`.
PROVIDERS = {
    "anthropic": ProviderSpec(
        prefix="anthropic",
        class_path="lensgate.adapters.models.via_anthropic:AnthropicProvider",
        efforts=("low", "medium", "high", "xhigh", "max"),
        isolation="tool-free",
        find_problem=environment.find_problem,
        fill_settings=prices.fill_settings,
        caches_prompts=True,
    ),
    "local": ProviderSpec(
        prefix="local",
        class_path="lensgate.adapters.models.via_local:LocalProvider",
        isolation="tool-free",
        find_problem=local_files.find_problem,
        fill_settings=local_files.fill_settings,
        name_pattern=r"[^\x00-\x1f]+",
    ),
    "command": ProviderSpec(
        prefix="command",
        class_path="lensgate.adapters.models.via_command:CommandProvider",
        isolation="behavioral",  # The program may be an agent with tools of its own.
        find_problem=via_command.find_problem,
    ),
    "claude-code": _agent_program("claude-code", "lensgate.adapters.models.via_claude_code:ClaudeCodeProvider"),
    "codex": _agent_program("codex", "lensgate.adapters.models.via_codex:CodexProvider"),
    "gemini-cli": _agent_program("gemini-cli", "lensgate.adapters.models.via_gemini_cli:GeminiCliProvider"),
    "relay": ProviderSpec(
        prefix="relay",
        class_path="lensgate.adapters.models.via_relay:RelayProvider",
        isolation="behavioral",  # Nothing keeps whoever answers from looking at other files.
        find_problem=lambda endpoint: None if Path(endpoint.api_base or "").is_absolute() else _NO_RELAY,
    ),
    "litellm": ProviderSpec(
        prefix=None,
        class_path="lensgate.adapters.models.via_litellm:LitellmProvider",
        efforts=get_args(Effort),
        isolation="tool-free",
        find_problem=environment.find_problem,
        fill_settings=prices.fill_settings,
        caches_prompts=True,
    ),
}


def provider_for(prefix: str) -> str:
    """Return the key in `PROVIDERS` of the provider that serves model names with this prefix."""
    keys = {spec.prefix: key for key, spec in PROVIDERS.items()}
    return keys.get(prefix) or keys[None]
