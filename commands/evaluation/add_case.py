"""Turn a commit, or a reversed fix, into a labelled case. Secrets are masked, as cases get committed and shared."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path
from typing import Literal

from lensgate.adapters.code.reader import CodeLocation, CodeReader
from lensgate.adapters.config.load import load_local
from lensgate.adapters.corpus import write_case
from lensgate.adapters.git.compare import compare
from lensgate.adapters.git.entries import commit_entries
from lensgate.adapters.git.repository import Repository
from lensgate.domain.change import FileChange, Revision
from lensgate.domain.diff.patch import to_file_change
from lensgate.domain.errors import UsageError
from lensgate.domain.evaluation.case import Case, Label
from lensgate.domain.masking import mask
from lensgate.domain.settings import Config
from lensgate.domain.stakeholder.context import check_keys, configured_items, has_substance, typed_items
from lensgate.domain.surrounding_code import is_test
from lensgate.domain.text import split_lines
from lensgate.flows.prepare import open_repository

_LABEL = re.compile(r"(?P<file>.+?):(?P<line>\d{1,9})(?:-(?P<end>\d{1,9}))?(?::(?P<categories>[^:]+))?")


@dataclass(frozen=True, kw_only=True)
class CaseOptions:
    commit: str
    corpus: Path
    reverse: bool = False
    harmless: bool = False
    labels: Sequence[str] = ()
    keywords: Sequence[str] = ()
    context: Mapping[str, str] = field(default_factory=dict)
    id: str | None = None
    labelled_by: str | None = None
    repo: Path | None = None


def add_case(options: CaseOptions) -> tuple[Case, Path, list[str]]:
    """Write the case to the corpus. Return it, its path and any notices."""
    kind = _kind(options)
    if (repo := open_repository(options.repo)) is None:
        raise UsageError("This is not a git repository.", "Run it inside one, or pass --repo DIR.")
    config, commit = load_local(repo), repo.resolve(options.commit)
    old, new = (commit, _parent(repo, commit)) if options.reverse else (_parent(repo, commit), commit)
    was, now = (CodeReader(Revision(root=str(repo.root), commit=each), config.exclude) for each in (old, new))
    patches, _ = compare(repo, commit_entries(repo, old, new), config.exclude, overlay=False)
    changed = [to_file_change(patch, config.exclude) for patch in patches]
    labels = [_parse_label(text) for text in options.labels]
    files = [file for file in changed if _belongs(file, options.reverse, labels)]
    if not files:
        raise UsageError(f"{options.commit} changes no code that a model would be shown.", "Name another commit.")

    paths = [path for file in files for path in file.paths]
    before, after = _texts(was, paths), _texts(now, paths)
    if kind == "positive":
        labels = [_clamp_to_file(label, after) for label in labels or _label_only_hunk(files)]
    around = _texts(now, sorted(_context_paths(now, files, config) - set(paths)))
    case = Case(
        id=options.id or commit[:10] + ("-reversed" if options.reverse else ""),
        kind=kind,
        about=f"Commit {commit[:12]}{', reversed' if options.reverse else ''}: {_commit_subject(repo, commit)}",
        labelled_by=options.labelled_by or ("its author" if options.labels or options.harmless else "the fix's place"),
        before=dict(sorted((around | before).items())),
        after={path: after.get(path) for path in paths if after.get(path) != before.get(path)},
        context=_context(options.context, config, now),
        expect=tuple(label.model_copy(update={"keywords": tuple(options.keywords)}) for label in labels),
    )
    left_out = ", ".join(file.path for file in changed if file not in files)
    return case, write_case(options.corpus, case), [f"Left out of the case: {left_out}."] if left_out else []


def _kind(options: CaseOptions) -> Literal["positive", "negative"]:
    if options.harmless and (options.labels or options.keywords):
        raise UsageError("A harmless change has nothing to label.", "Drop --harmless, or --label and --keyword.")
    if not (options.harmless or options.labels or options.reverse):
        raise UsageError(
            "Nothing says what a review of this commit should find.",
            "Give --label FILE:LINE for a defect, --harmless for none, or --reverse if the commit is a fix.",
        )
    return "negative" if options.harmless else "positive"


def _parent(repo: Repository, commit: str) -> str:
    """Return the first parent, so that a merge stands for the whole of its branch."""
    if parent := repo.run("rev-parse", "--quiet", "--verify", f"{commit}^1", ok=(0, 1)).decode().strip():
        return parent
    raise UsageError(f"{commit[:12]} has no parent here.", "Name a later commit, or run `git fetch --unshallow`.")


def _commit_subject(repo: Repository, commit: str) -> str:
    _, _, message = repo.run("cat-file", "commit", commit).decode(errors="replace").partition("\n\n")
    return mask(message).partition("\n")[0]


def _belongs(file: FileChange, reverse: bool, labels: Sequence[Label]) -> bool:
    """Return whether the case includes the file. A reversed fix omits tests and docs, which give the answer away."""
    if file.content != "text" or not file.hunks or any(".lensgate" in path.split("/") for path in file.paths):
        return False
    telling = is_test(file.path) or Path(file.path).suffix.lower() in (".md", ".rst")
    return not (reverse and telling) or any(label.file == file.path for label in labels)


def _texts(code: CodeReader, paths: Sequence[str]) -> dict[str, str]:
    return code.snapshot.read_many(paths) if code.snapshot else {}


def _parse_label(text: str) -> Label:
    if not (found := _LABEL.fullmatch(text)):
        raise UsageError(f"--label cannot use {text!r}.", "Write FILE:LINE, FILE:LINE-END or FILE:LINE:CATEGORY,...")
    categories = tuple(filter(None, map(str.strip, (found["categories"] or "").split(","))))
    line, end = int(found["line"]), int(found["end"] or found["line"])
    return Label(file=found["file"].removeprefix("./"), line=line, end_line=end, categories=categories)


def _label_only_hunk(files: Sequence[FileChange]) -> list[Label]:
    """Label the fix's one hunk. Refuse several, since only a person can say whether they mend one defect or many."""
    places = [label for file in files for label in _hunk_labels(file)]
    if len(places) > 1:
        listed = ", ".join(f"{each.file}:{each.line}-{each.end_line}" for each in places[:10])
        raise UsageError(f"The fix changes {len(places)} places: {listed}.", "Give a --label for each defect.")
    return places


def _hunk_labels(file: FileChange) -> Iterator[Label]:
    for hunk in file.hunks:
        numbers = [max(line.number, 1) for line in hunk.lines() if line.sign != " "]
        yield Label(file=file.path, line=min(numbers), end_line=max(numbers))


def _clamp_to_file(label: Label, after: Mapping[str, str]) -> Label:
    """Move a label that ends one line past the file, as code removed from its end does, to the last line."""
    last = max(len(split_lines(after.get(label.file, ""))), 1)
    if label.end_line != last + 1:
        return label
    return label.model_copy(update={"line": min(label.line, last), "end_line": last})


def _context_paths(code: CodeReader, files: Sequence[FileChange], config: Config) -> set[str]:
    """Return the files that voters and lenses would be shown around this change. The case stores no others."""
    budget = 2 * config.limits.surrounding_tokens
    hints = sorted({hint for lens in config.stakeholder_lenses.values() for hint in lens.code_hints})
    sites = [site for file in files for site in _changed_locations(file)]
    excerpts = [*code.for_change(files, budget, hints=hints)]
    excerpts += (excerpt for found in code.surroundings_many(sites, budget) for excerpt in found)
    return {excerpt.path for excerpt in excerpts if ".lensgate" not in excerpt.path.split("/")}


def _changed_locations(file: FileChange) -> Iterator[CodeLocation]:
    for is_context, run in groupby(file.lines(), lambda line: line.sign == " "):
        if not is_context and (lines := list(run)):
            removed = "\n".join(line.text for line in lines if line.sign == "-")
            yield CodeLocation(file.path, sorted({max(line.number, 1) for line in lines}), removed)


def _context(typed: Mapping[str, str], config: Config, code: CodeReader) -> dict[str, str]:
    check_keys(typed, config.stakeholder_lenses.values())
    own = typed_items(typed, lambda path: _texts(code, [path]).get(path))
    if empty := [name for name, item in own.items() if not has_substance(name, item.text)]:
        raise UsageError(f"--context {empty[0]} is empty, or names a file that the commit lacks.", "Give its text.")
    items = configured_items(config.product_context) | own
    return {name: mask(item.text) for name, item in items.items() if has_substance(name, item.text)}
