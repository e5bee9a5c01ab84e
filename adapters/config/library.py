"""Load the lenses of all three panels: the built-in ones, then a project's additions and overrides."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from importlib.resources import files
from pathlib import PurePath

from lensgate.adapters.config.patterns import to_globs
from lensgate.adapters.config.project_files import LensHeader, StakeholderHeader
from lensgate.adapters.config.source import ConfigSource, Diagnostics, File
from lensgate.adapters.config.yaml_file import read_yaml_text
from lensgate.domain.base import digest
from lensgate.domain.contract.terms import ContractLens
from lensgate.domain.masking import mask
from lensgate.domain.stakeholder import lens_rules
from lensgate.domain.stakeholder.lens import StakeholderLens
from lensgate.domain.voting.profile import VotingLens

PANELS = ("voting", "stakeholder", "contract")
DEFAULT_JUDGES = ("correctness", "security", "regression", "quality", "simplicity")
_FRONTMATTER = re.compile(r"(\s*)---[ \t]*\n(.*?)^---[ \t]*$", re.DOTALL | re.MULTILINE)


@dataclass
class LensLibrary:
    voting: dict[str, VotingLens] = field(default_factory=dict)
    stakeholder: dict[str, StakeholderLens] = field(default_factory=dict)
    contract: dict[str, ContractLens] = field(default_factory=dict)
    project_files: dict[tuple[str, str], ConfigSource] = field(default_factory=dict)
    """By panel and name, for the lenses that are not built in."""
    unreadable: set[str] = field(default_factory=set)
    """Lenses whose files have problems. Naming one elsewhere is no further problem."""


def builtin_files(package: str, folder: str, suffix: str) -> Iterator[File]:
    root = files(f"lensgate.{package}")
    for entry in sorted((root / folder if folder else root).iterdir(), key=lambda entry: entry.name):
        if entry.name.endswith(suffix):
            yield File("/".join(filter(None, ("lensgate", package, folder, entry.name))), entry.read_bytes())


def load_library(project: Iterable[File], issues: Diagnostics) -> LensLibrary:
    library = LensLibrary()
    for panel in PANELS:
        for file in builtin_files("lenses", panel, ".md"):
            _add(library, file, issues, builtin=True)
    judges = library.contract
    library.contract = {name: judges[name] for name in DEFAULT_JUDGES if name in judges} | judges
    for file in project:
        _add(library, file, issues, builtin=False)
    project_last = sorted(library.stakeholder, key=lambda name: ("stakeholder", name) in library.project_files)
    for name, problem in lens_rules.name_problems(library.stakeholder[name] for name in project_last):
        library.project_files.get(("stakeholder", name), ConfigSource(name, issues)).fault(*problem[1:])
    return library


def _add(library: LensLibrary, file: File, issues: Diagnostics, *, builtin: bool) -> None:
    source, name = ConfigSource(file.name, issues), PurePath(file.name).stem
    lens = None
    with issues.collecting():
        text = read_yaml_text(file.data, file.name)
        lens = _read_lens(text if builtin else mask(text), name, source)
    if lens is None:
        library.unreadable.add(name)
        return
    if isinstance(lens, VotingLens):
        panel, library.voting[name] = "voting", lens
    elif isinstance(lens, ContractLens):
        panel, library.contract[name] = "contract", lens
    else:
        panel, library.stakeholder[name] = "stakeholder", lens
    if not builtin and (first := library.project_files.setdefault((panel, name), source)) is not source:
        source.fault("lens", f"{first.name} defines the same lens.", "Remove one.")


def _read_lens(text: str, name: str, source: ConfigSource) -> VotingLens | ContractLens | StakeholderLens | None:
    parts = _FRONTMATTER.match(text)
    if not parts:
        source.fault("", "The file has no frontmatter.", "Start it with YAML between two `---` lines.")
        return None
    fields = source.parse(parts[2], first_line=parts[1].count("\n") + 2)
    body, version = text[parts.end() :].strip(), digest(text, length=12)
    keys = fields if isinstance(fields, dict) else {}
    if "lens" in keys and str(keys["lens"]) != name:
        source.fault("lens", f"The lens is `{keys['lens']}`, but its file is named `{name}`.", "Make them the same.")
        return None
    looks_like = "stakeholder" if "status" in keys or "LENS PROMPT" in body else ""
    if str(keys.get("panel", looks_like)).lower() == "stakeholder":
        return _stakeholder_lens(fields, body, version, source)
    header = source.check(LensHeader, fields)
    if not body:
        source.fault("", "The lens has no text.", "Write its question or focus below the frontmatter.")
    if name in lens_rules.RESERVED_NAMES:
        source.fault("lens", f"`{name}` is reserved.", "Choose another name.")
    if header is None:
        return None
    if header.panel == "voting":
        return VotingLens(id=name, summary=header.summary, question=body, version=version)
    return ContractLens(id=name, summary=header.summary, focus=body, version=version)


def _stakeholder_lens(fields: object, body: str, version: str, source: ConfigSource) -> StakeholderLens | None:
    header = source.check(StakeholderHeader, fields)
    name = PurePath(source.name).stem
    prompt = lens_rules.prompt_between_markers(body, name)
    if prompt is None:
        remedy = "Put it between one line `{}` and one line `{}`.".format(*lens_rules.markers(name))
        source.fault("", "The prompt or its markers are missing.", remedy)
    if header is None or prompt is None:
        return None
    values = header.model_dump(exclude={"panel", "version"})
    values["invocation_triggers"]["path_globs"] = to_globs(header.invocation_triggers.path_globs)
    lens = StakeholderLens(**values, prompt=prompt, version=version)
    for problem in lens_rules.lens_problems(lens):
        if not problem.key or problem.key not in source.invalid:
            source.fault(*problem[1:])
    return lens
