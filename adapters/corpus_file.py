"""What a case file may say, and how one is written."""

import re
from typing import Annotated, Any

import yaml  # type: ignore[import-untyped, unused-ignore]
from pydantic import BeforeValidator, Field

from lensgate.adapters.config.fields import Count, Many, Name, Prose, Section, Table, Text, Versioned, any_case
from lensgate.domain.evaluation.case import Case, Kind

# Anything else is quoted, as this project and PyYAML disagree on which bare words are numbers.
_BARE = re.compile(r"[A-Za-z_].*")
_NOT_LITERAL = re.compile(r"\A\s*\t|[^\t\n -~\xa0-\u2027\u202a-\ud7ff\ue000-\ufefe\U00010000-\U0010ffff]")


def _each(value: object) -> object:
    return [value] if isinstance(value, dict) else value


class LabelSection(Section):
    about: Prose = ""
    file: Text
    line: Count
    end_line: Count | None = None
    categories: Many[Text] = []
    keywords: Many[Text] = []


class BaselineFindingSection(Section):
    claim_key: Text | None = None
    control_or_asset: Text | None = None
    evidence_key: Text | None = None
    path: Text | None = None
    line: Count | None = None


class BaselineSection(Section):
    complete: bool = False
    findings: Many[BaselineFindingSection] = []


class CaseFile(Versioned):
    kind: Annotated[Kind, any_case(Kind)]
    about: Prose = ""
    labelled_by: Text
    description: Prose = ""
    before: Table[str] = {}
    after: Table[str | None] = {}
    plan: Annotated[str, Field(min_length=1)] | None = None
    context: Table[Text] = {}
    expect: Annotated[Many[LabelSection], BeforeValidator(_each)] = []
    twin_of: Name | None = None
    canary: Text | None = None
    missing: Name | None = None
    replies: Many[str] = []
    baseline: BaselineSection | None = None

    def to_case(self, name: str) -> Case:
        values = self.model_dump(exclude={"version"})
        for label in values["expect"]:
            label["end_line"] = label["end_line"] or label["line"]
        return Case(id=name, **values)


class ValidatorFile(Versioned):
    about: Prose = ""
    labelled_by: Text
    safe: bool
    output: Text


class _Dumper(yaml.SafeDumper):  # type: ignore[misc, unused-ignore]
    def choose_scalar_style(self) -> Any:
        """PyYAML escapes a whole text for one tab or trailing space, and nobody could then count its lines."""
        if not isinstance(self.event, yaml.ScalarEvent) or self.event.tag != "tag:yaml.org,2002:str":
            return super().choose_scalar_style()
        text = self.event.value
        if "\n" in text and text.strip() and not self.simple_key_context and not _NOT_LITERAL.search(text):
            return "|"
        is_word = _BARE.fullmatch(text) and text.lower() not in ("null", "true", "false")
        return super().choose_scalar_style() if is_word and text.isprintable() else '"'


def case_text(values: dict[str, Any]) -> str:
    """A case's keys as YAML, with every file in a block that reads as the file does."""
    return str(yaml.dump({"version": 1} | values, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=116))
