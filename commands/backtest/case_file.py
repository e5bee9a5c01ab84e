"""Read and write the YAML list that `--cases` takes."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from lensgate.adapters.config.fields import ConfigSection, Many, Name, Prose, Table, Text, Versioned, any_case
from lensgate.adapters.config.source import ConfigSource, Diagnostics
from lensgate.adapters.config.yaml_file import read_yaml_text
from lensgate.adapters.corpus import CorpusError, case_text
from lensgate.domain.backtest.case import Evidence, PastCase
from lensgate.domain.errors import UsageError
from lensgate.domain.text import suggest
from lensgate.domain.voting.profile import Severity

_ABOUT_A_BUG = ("evidence", "label", "severity", "outside_diff", "overrule")


def _relative(name: str) -> str:
    if not re.fullmatch(r"\w[\w.-]*(/\w[\w.-]*)*", name):
        raise ValueError("This is not a folder below --clones.", "Write it as OWNER/NAME.")
    return name


class CaseSection(ConfigSection):
    repository: Annotated[Text, AfterValidator(_relative)] | None = None
    commit: Text
    fix: Text | None = None
    evidence: Annotated[Evidence, any_case(Evidence)] | None = None
    label: Prose = ""
    half: Annotated[Name, AfterValidator(str.lower)] | None = None
    severity: Annotated[Severity, any_case(Severity)] | None = None
    outside_diff: bool | None = None
    overrule: Table[bool] = Field(default={})

    @model_validator(mode="after")
    def _bugs_have_a_fix(self) -> Self:
        if not self.fix and (key := next((key for key in _ABOUT_A_BUG if key in self.model_fields_set), None)):
            raise ValueError(f"A case with no `fix` is a control, which has no `{key}`.", "Add the fix, or remove it.")
        return self


class CasesFile(Versioned):
    cases: Annotated[Many[CaseSection], Field(min_length=1)]


def read_cases(path: Path, half: str | None) -> list[PastCase]:
    """Return the listed cases, or those of one half. Raises one error with every problem in the file."""
    try:
        data = path.read_bytes()
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.", "Check the path given to --cases.") from None
    source, content = ConfigSource(str(path), Diagnostics()), None
    with source.issues.collecting():
        content = source.check(CasesFile, source.parse(read_yaml_text(data, source.name)))
    if content is None or source.issues.problems:
        raise CorpusError("The list of cases", source.issues.problems)
    halves = dict.fromkeys(each.half for each in content.cases if each.half)
    if half is not None and (half := half.lower()) not in halves:
        remedy = suggest(half, halves) if halves else "Give the cases a `half`, or drop --half."
        raise UsageError(f"No case in {path} is in the half {half!r}.", remedy)
    return [
        PastCase.model_validate(each.model_dump() | {"evidence": each.evidence or ("listed" if each.fix else None)})
        for each in content.cases
        if half in (None, each.half)
    ]


def write_cases(path: Path, cases: Sequence[PastCase]) -> None:
    """Write a list for a person to edit. An existing file is never replaced, as it may hold their corrections."""
    entries = [case.model_dump(include=set(CaseSection.model_fields), exclude_defaults=True) for case in cases]
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(case_text({"cases": entries}))
    except OSError as error:
        raise UsageError(f"Cannot write {path}: {error.strerror}.", "Give --save-cases a new file's name.") from None
