"""A corpus on disk: one YAML file for each case, and the safety validator's cases in `validator/`."""

import re
from collections.abc import Iterator, Sequence
from importlib.resources import files
from pathlib import Path
from typing import Annotated, Any, TypeVar

import yaml  # type: ignore[import-untyped, unused-ignore]
from pydantic import BeforeValidator, Field

from lensgate.adapters.config.fields import ConfigSection, Count, Many, Name, Prose, Table, Text, Versioned, any_case
from lensgate.adapters.config.source import ConfigSource, Diagnostics
from lensgate.adapters.config.yaml_file import MAX_BYTES, read_yaml_text
from lensgate.domain.errors import Problem, UsageError
from lensgate.domain.evaluation.case import Case, Corpus, Kind, ValidatorCase
from lensgate.domain.evaluation.case_rules import case_faults, twin_faults

# Anything else is quoted, as this project and PyYAML disagree on which bare words are numbers.
_BARE = re.compile(r"[A-Za-z_].*")
_NOT_LITERAL = re.compile(r"\A\s*\t|[^\t\n -~\xa0-\u2027\u202a-\ud7ff\ue000-\ufefe\U00010000-\U0010ffff]")
S = TypeVar("S", bound=ConfigSection)

_VALIDATOR = "validator"
_SUFFIXES = (".yaml", ".yml")
_ID = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,63}")
_ID_REMEDY = "Use up to 64 letters, digits, `-` and `_`."


def _each(value: object) -> object:
    return [value] if isinstance(value, dict) else value


class LabelSection(ConfigSection):
    about: Prose = ""
    file: Text
    line: Count
    end_line: Count | None = None
    categories: Many[Text] = []
    keywords: Many[Text] = []


class BaselineFindingSection(ConfigSection):
    claim_key: Text | None = None
    control_or_asset: Text | None = None
    evidence_key: Text | None = None
    path: Text | None = None
    line: Count | None = None


class BaselineSection(ConfigSection):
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
        """Prefer literal blocks. PyYAML would escape a whole text for one tab, making its lines hard to count."""
        if not isinstance(self.event, yaml.ScalarEvent) or self.event.tag != "tag:yaml.org,2002:str":
            return super().choose_scalar_style()
        text = self.event.value
        if "\n" in text and text.strip() and not self.simple_key_context and not _NOT_LITERAL.search(text):
            return "|"
        is_word = _BARE.fullmatch(text) and text.lower() not in ("null", "true", "false")
        return super().choose_scalar_style() if is_word and text.isprintable() else '"'


def case_text(values: dict[str, Any]) -> str:
    """Return a case as YAML, with each file in a literal block."""
    return str(yaml.dump({"version": 1} | values, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=116))


class CorpusError(UsageError):
    """Lists every problem in a corpus, so that one run reports them all."""

    def __init__(self, subject: str, problems: Sequence[Problem]) -> None:
        self.problems = tuple(dict.fromkeys(problems))
        count = "a problem" if len(self.problems) == 1 else f"{len(self.problems)} problems"
        super().__init__("\n  ".join([f"{subject} has {count}:", *map(str, self.problems)]))


def builtin_corpus(name: str) -> Corpus | None:
    shipped = {entry.name: entry for entry in (files("lensgate.lenses") / "corpora").iterdir() if entry.is_dir()}
    return read_corpus(Path(str(shipped[name]))) if name in shipped else None


def read_corpus(folder: Path) -> Corpus:
    if not folder.is_dir():
        raise UsageError(f"The corpus {folder} is not a folder.", "Name the folder that holds the case files.")
    issues = Diagnostics()
    sources, cases = {}, {}
    for name, source, data in _case_files(folder, issues):
        sources[name] = source
        if case := _read_case(name, source, data):
            cases[name] = case
    unreadable = sources.keys() - cases.keys()
    for case in cases.values():
        if case.twin_of not in unreadable:
            for fault in twin_faults(case, cases):
                sources[case.id].fault(*fault)
    validator = [
        ValidatorCase(id=name, **content.model_dump(exclude={"version"}))
        for name, source, data in _case_files(folder / _VALIDATOR, issues)
        if (content := _read(ValidatorFile, source, data))
    ]
    if issues.problems:
        raise CorpusError("The corpus", issues.problems)
    if not cases:
        raise UsageError(f"{folder} holds no case files.", "Add one with `lensgate eval add-case`, or write ID.yaml.")
    return Corpus(name=folder.resolve().name, cases=tuple(cases.values()), validator=tuple(validator))


def write_case(folder: Path, case: Case) -> Path:
    """Write a case, unless `read_corpus` would refuse it or its id is taken."""
    if not _ID.fullmatch(case.id):
        raise UsageError(f"{case.id!r} cannot be the id of a case.", _ID_REMEDY)
    path = folder / f"{case.id}.yaml"
    data = case_text(case.model_dump(mode="json", exclude={"id"}, exclude_defaults=True)).encode()
    issues = Diagnostics()
    _read_case(case.id, ConfigSource(str(path), issues), data)
    if issues.problems:
        raise CorpusError("The case was not written, as it", issues.problems)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if any(each.stem.casefold() == case.id.casefold() for each in _listed(folder)):
            raise UsageError(f"{folder} already has a case named {case.id}.", "Choose another id, or delete that file.")
        with path.open("xb") as file:
            file.write(data)
    except OSError as error:
        raise UsageError(f"{path} cannot be written: {error.strerror}.", "Choose another folder.") from None
    return path


def _listed(folder: Path) -> list[Path]:
    """List a folder's YAML files, skipping the hidden ones that editors and archivers make."""
    found = (path for path in folder.iterdir() if path.suffix.lower() in _SUFFIXES and not path.name.startswith("."))
    return sorted(found, key=lambda path: (path.stem, path.suffix))


def _case_files(folder: Path, issues: Diagnostics) -> Iterator[tuple[str, ConfigSource, bytes]]:
    seen: dict[str, Path] = {}
    try:
        paths = _listed(folder) if folder.is_dir() else []
        inner = sorted(path for path in folder.glob("[!.]*") if path.is_dir() and path.name != _VALIDATOR)
        unread = [path for path in inner if _listed(path)]
    except OSError as error:
        raise UsageError(f"{error.filename} cannot be listed: {error.strerror}.", "Check its permissions.") from None
    for path in unread:
        ConfigSource(str(path), issues).fault("", "Cases in this folder would not be run.", f"Move them to {folder}.")
    for path in paths:
        source = ConfigSource(str(path), issues)
        if not _ID.fullmatch(path.stem):
            source.fault("", "The file's name is the case's id, and this one is not valid.", _ID_REMEDY)
        elif (first := seen.setdefault(path.stem.casefold(), path)) != path:
            source.fault("", f"{first.name} has the same id.", "Rename or remove one.")
        elif not path.is_file():
            source.fault("", "This is not a regular file.", "Remove it.")
        else:
            try:
                with path.open("rb") as file:
                    data = file.read(MAX_BYTES + 1)
            except OSError as error:
                source.fault("", f"The file cannot be read: {error.strerror}.", "Check its permissions.")
            else:
                yield path.stem, source, data


def _read(model: type[S], source: ConfigSource, data: bytes) -> S | None:
    with source.issues.collecting():
        return source.check(model, source.parse(read_yaml_text(data, source.name)))
    return None


def _read_case(name: str, source: ConfigSource, data: bytes) -> Case | None:
    content = _read(CaseFile, source, data)
    if content is None:
        return None
    case = content.to_case(name)
    # A refused value is gone from the case, and what rests on it would be reported as a second problem.
    refused = source.invalid & CaseFile.model_fields.keys()
    if refused & {"before", "after", "plan"}:
        refused |= {"after", "expect", "canary"}
    for fault in case_faults(case):
        if re.split(r"[.\[]", fault.key)[0] not in refused:
            source.fault(*fault)
    return case
