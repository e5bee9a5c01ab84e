"""The parts of SARIF 2.1.0 that are read. Everything else in a report is ignored."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, model_validator
from pydantic.alias_generators import to_camel


class _Node(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, defer_build=True, frozen=True)

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, data: Any) -> Any:
        """Some scanners write null for what they should leave out."""
        return {key: value for key, value in data.items() if value is not None} if isinstance(data, dict) else data


class Message(_Node):
    text: str = ""
    markdown: str = ""
    id: str = ""
    arguments: list[str] = []


class ComponentReference(_Node):
    name: str = ""
    index: int = -1


class Reference(_Node):
    id: str = ""
    index: int = -1
    tool_component: ComponentReference | None = None


class Relationship(_Node):
    target: Reference


class Properties(_Node):
    tags: list[str] = []
    cwe: object = None


class Rule(_Node):
    id: str = ""
    short_description: Message = Field(default_factory=Message)
    full_description: Message = Field(default_factory=Message)
    help: Message = Field(default_factory=Message)
    message_strings: dict[str, Message] = {}
    relationships: list[Relationship] = []
    properties: Properties = Field(default_factory=Properties)


class Component(_Node):
    name: str
    rules: list[Rule] = []
    global_message_strings: dict[str, Message] = {}


class Tool(_Node):
    driver: Component
    extensions: list[Component] = []


class Artifact(_Node):
    uri: str = ""
    uri_base_id: str = ""
    index: int = -1


class ListedArtifact(_Node):
    location: Artifact = Field(default_factory=Artifact)


class Region(_Node):
    start_line: int = 1
    end_line: int = 1


class PhysicalLocation(_Node):
    artifact_location: Artifact = Field(default_factory=Artifact)
    region: Region = Field(default_factory=Region)


class Location(_Node):
    physical_location: PhysicalLocation | None = None


class Suppression(_Node):
    status: str = "accepted"


class Result(_Node):
    message: Message
    rule_id: str = ""
    rule_index: int = -1
    rule: Reference = Field(default_factory=Reference)
    kind: str = "fail"
    baseline_state: str = "new"
    locations: list[Location] = []
    suppressions: list[Suppression] = []
    taxa: list[Reference] = []
    properties: Properties = Field(default_factory=Properties)

    @property
    def is_open(self) -> bool:
        suppressed = bool(self.suppressions) and all(each.status.lower() == "accepted" for each in self.suppressions)
        settled = self.kind.lower() in ("pass", "notapplicable", "informational")
        return not suppressed and not settled and self.baseline_state.lower() != "absent"


class Invocation(_Node):
    execution_successful: bool = True


class Run(_Node):
    tool: Tool
    results: list[Result] | None = None
    """None means that the scanner failed; one that found nothing gives an empty list."""
    invocations: list[Invocation] = []
    artifacts: list[ListedArtifact] = []
    original_uri_base_ids: dict[str, Artifact] = {}


class Log(_Node):
    version: Literal["2.1.0"]
    runs: list[Run]
