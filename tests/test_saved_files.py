"""Every kind of file that users write, saved or typed in every usual way.

Each gives the clean file's result, or a message that names the cause. None silently disables a rule.
"""

import re
from collections.abc import Callable
from pathlib import PurePosixPath
from typing import NamedTuple

import pytest

from lensgate.adapters.config.load import load_local
from lensgate.adapters.contract.file import read_contract
from lensgate.adapters.sarif import read_candidates
from lensgate.domain.errors import UsageError
from lensgate.domain.globs import matches
from tests.support import samples
from tests.support.config import in_folder, load
from tests.support.reading import read

CLEAN = {
    **samples.FOLDER,
    **samples.CONTRACTS,
    "scan.sarif": samples.SARIF,
    "change.diff": samples.DIFF,
    "plan.md": samples.PLAN,
}
VOTING, JUDGE, STAKEHOLDER = (f"lenses/{name}.md" for name in ("cross-tenant", "documented", "staff-misuse"))
_WORDS = (
    r"(?m)(?<=fail_on: )\w+|unanimous|behavioral|(?<=\w: )(?:true|false|voting|contract)$|todos_md|accept_risk|READY"
    r"|(?<=_threshold: )\w+|(?<=_policy: )\w+|(?<=\[)(?:review|plan|file_line|x)(?=[],])"
    r'|(?<=")(?:pass|fail|absent|accepted)(?=")|Non-goals|Definition of done|successCriteria|success_criteria'
)


def _comments(name, text):
    return f"<!--\n{text}-->\n" if name.endswith(".md") else re.sub(r"(?m)^(?=.)", "# ", text)


def _tabs(name, text):
    # A diff's first column is its sign.
    return re.sub(r"(?m)^([-+ ]) {4}" if name.endswith(".diff") else r"(?m)^() {2,}", "\\1\t", text)


WAYS: dict[str, Callable[[str, str], str | bytes]] = {
    "BOM": lambda _, text: text.encode("utf-8-sig"),
    "UTF-16 LE with CRLF": lambda _, text: f"\ufeff{text}".replace("\n", "\r\n").encode("utf-16-le"),
    "UTF-16 BE": lambda _, text: f"\ufeff{text}".encode("utf-16-be"),
    "UTF-16 with no mark": lambda _, text: text.encode("utf-16-le"),
    "CRLF": lambda _, text: text.replace("\n", "\r\n"),
    "CR": lambda _, text: text.replace("\n", "\r"),
    "tabs": _tabs,
    "letter case": lambda _, text: re.sub(_WORDS, lambda word: word[0].swapcase(), text),
    "a name's letter case": lambda _, text: re.sub(r"(?<=\[)(insider-abuse|tenancy)", lambda m: m[0].title(), text),
    "string for list": lambda _, text: re.sub(r'\[\s*([\w-]+|"[^"]*")\s*\]$', r"\1", text, flags=re.MULTILINE),
    "only comments": _comments,
}

# Whatever is not listed in these two must give the clean file's result.
REFUSED = {
    **{(name, "tabs"): "tab" for name in CLEAN if name.endswith(".yaml") or name == STAKEHOLDER},
    ("config.yaml", "a name's letter case"): "`Tenancy` is not a profile. Did you mean `tenancy`",
    ("lens-policy.yaml", "a name's letter case"): "Did you mean `insider-abuse`",
    **{(name, "only comments"): "no frontmatter" for name in (VOTING, JUDGE, STAKEHOLDER)},
    ("contract.yaml", "only comments"): "nothing to judge",
    ("contract.md", "only comments"): "nothing to judge",
    ("contract.json", "only comments"): "JSON allows no comments",
    ("scan.sarif", "only comments"): "not valid JSON",
    ("scan.sarif", "string for list"): "tags: Input should be a valid list",
    ("change.diff", "CR"): "CR alone",
    ("change.diff", "only comments"): "holds no unified diff",
}
# These mean what no file means. A notice says so for the two that hold rules.
AS_IF_ABSENT = {(name, "only comments") for name in samples.FOLDER if name.endswith(".yaml")}
# Here the characters are content, which a model gets as they were written.
AS_WRITTEN = {
    (name, way): text
    for name, way, text in [
        ("guidelines.md", "tabs", "\\t- Reports too."),
        ("guidelines.md", "only comments", "<!--\\n# Rules"),
        ("plan.md", "tabs", "+\\t- As CSV."),
        ("plan.md", "only comments", "+<!--"),
        ("change.diff", "tabs", "+\\treturn db.get"),
    ]
}


class Saved(NamedTuple):
    name: str
    way: str
    path: str
    content: str | bytes


SAVED = [
    *(
        Saved(name, way, name, content)
        for name, text in CLEAN.items()
        for way, save in WAYS.items()
        if (content := save(name, text)) != text
    ),
    *(Saved(name, ".yml", name.replace(".yaml", ".yml"), CLEAN[name]) for name in CLEAN if name.endswith(".yaml")),
]


def cases(names):
    return [pytest.param(saved, id=f"{saved.name}, {saved.way}") for saved in SAVED if saved.name in names]


def comparable(config):
    """Less where it came from, and the digests of the lenses' own text."""
    return re.sub(r'"version":"\w+"', "", config.model_dump_json(exclude={"sources"}))


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def folder_with(name, replacement):
    return {other: text for other, text in samples.FOLDER.items() if other != name} | replacement


def read_as_a_review_does(folder, name, replacement):
    if name in samples.FOLDER:
        return comparable(load_local(None, write(folder, folder_with(name, replacement))))
    (path,) = (write(folder, replacement) / path for path in replacement)
    if name in samples.CONTRACTS:
        return read_contract(path).model_dump_json()
    if name == "scan.sarif":
        (candidate,) = read_candidates(path, folder)
        return candidate.model_dump_json()
    (file,) = read(folder, **{"diff" if name == "change.diff" else "plan": path}).files
    return file.model_dump_json()


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    known = {}

    def result(name, *, absent):
        key = (name if absent or name not in samples.FOLDER else "folder", absent)
        if key not in known:
            files = {} if absent else {name: CLEAN[name]}
            known[key] = read_as_a_review_does(tmp_path_factory.mktemp("clean"), name, files)
        return known[key]

    return result


def check(saved, reader, expected):
    key = (saved.name, saved.way)
    if key in REFUSED:
        with pytest.raises(UsageError, match=f"(?s){re.escape(PurePosixPath(saved.path).name)}.*{REFUSED[key]}"):
            reader()
    elif key in AS_WRITTEN:
        assert AS_WRITTEN[key] in reader()
    else:
        assert reader() == expected(saved.name, absent=key in AS_IF_ABSENT)


@pytest.mark.parametrize("saved", cases(CLEAN))
def test_from_disk(tmp_path, expected, saved):
    check(saved, lambda: read_as_a_review_does(tmp_path, saved.name, {saved.path: saved.content}), expected)


@pytest.mark.parametrize("saved", cases(samples.FOLDER))
def test_from_the_base_commit(repo, expected, saved):
    repo.commit(in_folder(folder_with(saved.name, {saved.path: saved.content})))

    def reader():
        config, notices = load(repo, worktree=False)
        rules = config.lens_policy.mandatory_lenses
        told = any(saved.name in notice and "commented out" in notice for notice in notices)
        assert told == (saved.way == "only comments" and saved.name in ("config.yaml", "lens-policy.yaml"))
        if not (told and saved.name == "lens-policy.yaml"):
            assert [rule.lenses for rule in rules.values()] == [("insider-abuse",), ("staff-misuse",)]
            assert matches("app/café/export.py", rules["exports"].surface_globs)
        return comparable(config)

    check(saved, reader, expected)


def test_every_listed_exception_is_tried():
    assert {*REFUSED, *AS_IF_ABSENT, *AS_WRITTEN} <= {(saved.name, saved.way) for saved in SAVED}
