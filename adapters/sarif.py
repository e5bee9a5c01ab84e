"""Read a scanner's SARIF report as candidates for the voting panel."""

import json
import os
import posixpath
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, Literal
from urllib.parse import unquote_to_bytes

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator
from pydantic.alias_generators import to_camel

from lensgate.domain.errors import UsageError
from lensgate.domain.masking import mask
from lensgate.domain.text import decode, decode_path
from lensgate.domain.voting.findings import Candidate

_REMEDY = "Give --candidates a scanner's SARIF 2.1.0 output, such as that of `ruff check --output-format sarif`."
_MAX_BYTES = 256 << 20
_CWE = re.compile(r"\bcwe[-/:_ ]?0*(\d{1,5})\b", re.IGNORECASE)
_PLACEHOLDER = re.compile(r"\{\{|\}\}|\{(\d{1,4})\}")
# Scanners quote the secret that they found without the assignment that would give it away.
_QUOTED_SECRET = re.compile(r"""(?i)((?:password|secret|token): *)(["'])[^\n]{1,256}\2""")


class _Node(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, defer_build=True, frozen=True)

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, data: Any) -> Any:
        """Drop null values, which some scanners write for absent fields."""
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


class SarifRule(_Node):
    id: str = ""
    short_description: Message = Field(default_factory=Message)
    full_description: Message = Field(default_factory=Message)
    help: Message = Field(default_factory=Message)
    message_strings: dict[str, Message] = {}
    relationships: list[Relationship] = []
    properties: Properties = Field(default_factory=Properties)


class Component(_Node):
    name: str
    rules: list[SarifRule] = []
    global_message_strings: dict[str, Message] = {}


class Tool(_Node):
    driver: Component
    extensions: list[Component] = []


class SarifArtifact(_Node):
    uri: str = ""
    uri_base_id: str = ""
    index: int = -1


class ListedArtifact(_Node):
    location: SarifArtifact = Field(default_factory=SarifArtifact)


class Region(_Node):
    start_line: int = 1
    end_line: int = 1


class PhysicalLocation(_Node):
    artifact_location: SarifArtifact = Field(default_factory=SarifArtifact)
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


class SarifRun(_Node):
    tool: Tool
    results: list[Result] | None = None
    """None means that the scanner failed; one that found nothing gives an empty list."""
    invocations: list[Invocation] = []
    artifacts: list[ListedArtifact] = []
    original_uri_base_ids: dict[str, SarifArtifact] = {}


class Log(_Node):
    version: Literal["2.1.0"]
    runs: list[SarifRun]


def read_candidates(path: Path, root: Path | None) -> list[Candidate]:
    """Return the open results that point at a file. Suppressed, passing and fixed ones are left out."""
    candidates: list[Candidate] = []
    for run in _load(path).runs:
        if run.results is None or not all(invocation.execution_successful for invocation in run.invocations):
            raise UsageError(
                f"{path} reports that {_clean(run.tool.driver.name)} did not finish, so its results are incomplete.",
                "Fix the scanner's error and run it again.",
            )
        candidates += _candidates(run, root)
    return candidates


def _load(path: Path) -> Log:
    try:
        with path.open("rb") as source:
            data = source.read(_MAX_BYTES + 1)
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.", "Check the path given to --candidates.") from None
    if len(data) > _MAX_BYTES:
        raise UsageError(f"{path} is larger than the limit of {_MAX_BYTES >> 20} MiB.", "Scan the changed files only.")
    try:
        return Log.model_validate(json.loads(decode(data)))
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"])) or "the top level"
        problem = "should be an object" if first["type"] == "model_type" else first["msg"]
        raise UsageError(f"{path} is not SARIF 2.1.0 ({place}: {problem}).", _REMEDY) from None
    except (ValueError, RecursionError) as error:
        problem = "it is empty" if not data.strip() else f"it is not valid JSON ({error})"
        raise UsageError(f"{path} is not SARIF: {problem}.", _REMEDY) from None


def _candidates(run: SarifRun, root: Path | None) -> Iterator[Candidate]:
    by_id = {rule.id: rule for tool in (*run.tool.extensions, run.tool.driver) for rule in tool.rules}
    clean = cache(_clean)  # Thousands of results may share one rule's long help.
    for result in run.results or ():
        place = next((each.physical_location for each in result.locations if each.physical_location), None)
        if not result.is_open or place is None or not (file := _file(run, place.artifact_location, root)):
            continue
        rule = _rule(run, result, by_id)
        line = max(1, place.region.start_line)
        yield Candidate(
            tool=clean(run.tool.driver.name),
            rule=clean(result.rule_id or result.rule.id or rule.id or "unnamed"),
            file=file,
            line=line,
            end_line=max(line, place.region.end_line),
            message=_clean(_QUOTED_SECRET.sub(r"\1\2[MASKED:password]\2", _message(run, result.message, rule))),
            help=clean(rule.help.text or rule.full_description.text or rule.short_description.text),
            cwes=_cwes(result, rule),
        )


def _rule(run: SarifRun, result: Result, by_id: dict[str, SarifRule]) -> SarifRule:
    extension = result.rule.tool_component.index if result.rule.tool_component else -1
    rules = (run.tool.extensions[extension] if 0 <= extension < len(run.tool.extensions) else run.tool.driver).rules
    index = max(result.rule_index, result.rule.index)
    return rules[index] if 0 <= index < len(rules) else by_id.get(result.rule_id or result.rule.id, SarifRule())


def _message(run: SarifRun, message: Message, rule: SarifRule) -> str:
    template = rule.message_strings.get(message.id) or run.tool.driver.global_message_strings.get(message.id, Message())
    text = message.text or template.text or message.markdown or rule.short_description.text

    def fill(match: re.Match[str]) -> str:
        if match[1] is None:
            return match[0][0]
        return message.arguments[int(match[1])] if int(match[1]) < len(message.arguments) else match[0]

    # Few scanners escape braces in a message that has no arguments.
    return _PLACEHOLDER.sub(fill, text) if message.arguments else text


def _cwes(result: Result, rule: SarifRule) -> tuple[str, ...]:
    stated = rule.properties.cwe if isinstance(rule.properties.cwe, list) else [rule.properties.cwe]
    names = [*result.properties.tags, *rule.properties.tags, *(name for name in stated if isinstance(name, str))]
    for taxon in (*result.taxa, *(relationship.target for relationship in rule.relationships)):
        in_cwe = taxon.tool_component is not None and taxon.tool_component.name.upper() == "CWE"
        names.append(f"CWE-{taxon.id}" if in_cwe else taxon.id)
    return tuple(dict.fromkeys(f"CWE-{number}" for name in names for number in _CWE.findall(name)))


def _file(run: SarifRun, artifact: SarifArtifact, root: Path | None) -> str | None:
    if not artifact.uri and 0 <= artifact.index < len(run.artifacts):
        artifact = run.artifacts[artifact.index].location
    if not artifact.uri:
        return None
    written = _local(artifact.uri)
    path, bases = written, dict(run.original_uri_base_ids)
    while not _is_absolute(path) and (base := bases.pop(artifact.uri_base_id, None)):
        artifact, below = base, path
        path = posixpath.join(_local(base.uri), path)
        written = below if _is_absolute(path) else path
    if _is_absolute(path):
        top = (root or Path.cwd()).resolve()
        # The folder is resolved and the file is not: a symlink is reviewed under its own name.
        real = Path(os.path.realpath(posixpath.dirname(path)), posixpath.basename(path))
        # A report from another machine still fits if it says where its source root was.
        written = real.relative_to(top).as_posix() if real.is_relative_to(top) else written
    return decode_path(os.fsencode(posixpath.normpath(written)))


def _local(uri: str) -> str:
    path = os.fsdecode(unquote_to_bytes(re.sub(r"^file:(?://[^/]*)?", "", uri).encode(errors="replace")))
    return re.sub(r"^/(?=[A-Za-z]:/)", "", path.replace("\\", "/").replace("\0", ""))


def _is_absolute(path: str) -> bool:
    return bool(re.match(r"/|[A-Za-z]:/", path))


def _clean(text: str) -> str:
    """Mask secrets and replace lone surrogates, which JSON allows but which cannot be stored or sent."""
    return mask(text.encode(errors="replace").decode())
