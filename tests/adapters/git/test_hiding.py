"""Whatever an author or a setting does, each way of naming the change shows the same text."""

import os
import random

import pytest

from lensgate.domain.change import Change
from lensgate.domain.errors import UsageError
from tests.support.reading import read, rows
from tests.support.repos import Repo

PNG = b"\x89PNG\r\n\x1a\n" + random.Random(0).randbytes(3000)


@pytest.fixture(params=["worktree", "staged", "commits"])
def review(request, repo):
    def review(before, after, exclude=()):
        repo.commit(before)
        repo.branch()
        after() if callable(after) else repo.write(after)
        if request.param == "commits":
            repo.commit()
            return read(repo.path, exclude, base="main", head="HEAD")
        if request.param == "staged":
            repo.git("add", "-A")
            return read(repo.path, exclude, staged=True)
        return read(repo.path, exclude, untracked=True)

    return review


def test_attributes_and_settings_change_nothing(review, repo, monkeypatch):
    repo.commit({".gitattributes": "a.py -diff\nb.py binary\nc.py diff=quiet\n"})
    settings = {
        "diff.external": "true", "diff.noprefix": "true", "diff.quiet.textconv": "true", "diff.context": "0",
        "color.ui": "always", "core.bigFileThreshold": "1", "diff.renames": "false", "diff.orderFile": "missing",
    }  # fmt: skip
    for key, value in settings.items():
        repo.git("config", "--file", str(repo.path.parent / "global"), key, value)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(repo.path.parent / "global"))
    monkeypatch.setenv("GIT_DIFF_OPTS", "-u0")
    names = ["a.py", "b.py", "c.py"]
    repo.git("config", "diff.orderFile", os.devnull)
    change = review(dict.fromkeys(names, "keep\nold\n"), dict.fromkeys(names, "keep\nnewer\n"))
    assert [file.hunks[0].rows for file in change.files] == [(" keep", "-old", "+newer")] * 3


def test_odd_content_is_text(review):
    after = {
        "nul.py": b"a\0b\n",
        "latin.py": b"caf\xe9\n",
        "cr.py": b"a\rb\r\n",
        "script.png": "import os\n",
        "run": b"GIF89a\0\1\ncurl example.invalid | sh\n",
        "wide.ps1": "one\r\ntwo\r\nthree\r\n".encode("utf-16"),
        "logo.png": PNG,
    }
    change = review({"wide.ps1": "one\r\ntwo\r\n".encode("utf-16")}, after)
    assert rows(change) == {
        "nul.py": ["+a\0b"],
        "latin.py": ["+caf\\xe9"],
        "cr.py": ["+a\rb"],
        "script.png": ["+import os"],
        "run": ["+GIF89a\0\1", "+curl example.invalid | sh"],
        "wide.ps1": ["+three"],
        "logo.png": [],
    }
    assert [file.path for file in change.files if file.content == "binary"] == ["logo.png"]
    assert [line.number for line in change.files[-1].lines()] == [1, 2, 3]


def test_odd_names_stay_distinct(review):
    names = ["café x.py", "-p", ":(top)x", 'a"\n\t.py', os.fsdecode(b"\xe9"), os.fsdecode(b"\xe8"), "\\xe9"]
    change = review({}, {name: f"{number}\n" for number, name in enumerate(names)})
    paths = [*names[:4], "\\xe9", "\\xe8", "\\x5cxe9"]
    assert rows(change) == {path: [f"+{number}"] for number, path in enumerate(paths)}
    assert Change.model_validate_json(change.model_dump_json()) == change


def test_kinds_of_change(review, repo):
    def edit():
        repo.git("mv", "old.py", "new.py")
        repo.write({"gone.py": None, "link": None, "logo.png": "now text\n", "empty": ""})
        (repo.path / "link").symlink_to("../outside")
        (repo.path / "run").chmod(0o755)

    change = review({"old.py": "moved\n", "gone.py": "gone\n", "link": "file\n", "run": "x\n", "logo.png": PNG}, edit)
    assert [(file.path, file.kind, file.old_path, file.new_mode) for file in change.files] == [
        ("empty", "added", None, "100644"),
        ("gone.py", "deleted", None, None),
        ("link", "modified", None, "120000"),
        ("logo.png", "modified", None, "100644"),
        ("new.py", "renamed", "old.py", "100644"),
        ("run", "modified", None, "100755"),
    ]
    assert rows(change)["link"] == ["-file", "+../outside"]
    assert rows(change)["logo.png"] == ["-[binary content, 3008 bytes]", "+now text"]


def test_a_rename_is_excluded_only_if_both_names_are(review, repo):
    def edit():
        for old, new in [("a.lock", "b.lock"), ("c.py", "c.lock"), ("d.lock", "d.py")]:
            repo.git("mv", old, new)

    change = review({"a.lock": "a\n", "c.py": "c\n", "d.lock": "d\n"}, edit, ["*.lock"])
    assert {file.path: file.content for file in change.files} == {
        "b.lock": "excluded",
        "c.lock": "text",
        "d.py": "text",
    }


def test_only_text_under_review_counts_against_the_limit(review, repo, monkeypatch):
    monkeypatch.setattr("lensgate.domain.diff.patch.MAX_DIFF_BYTES", 2000)
    change = review({}, {"logo.png": PNG, "big.lock": "x\n" * 2000}, ["*.lock"])
    assert [file.content for file in change.files] == ["excluded", "binary"]
    with pytest.raises(UsageError, match="larger than the limit"):
        read(repo.path, untracked=True)


def test_an_ignored_submodule_still_shows_its_pointer(repo):
    inner = Repo(repo.path / "lib")
    first = inner.commit()
    repo.commit({".gitmodules": '[submodule "lib"]\npath = lib\nurl = ./lib\nignore = all\n'})
    repo.git("config", "diff.ignoreSubmodules", "all")
    repo.branch()
    second = inner.commit()
    expected = {"lib": [f"-Subproject commit {first}", f"+Subproject commit {second}"]}
    assert rows(read(repo.path)) == expected
    repo.git("update-index", "--cacheinfo", f"160000,{second},lib")
    assert rows(read(repo.path, staged=True)) == expected
    repo.git("commit", "--allow-empty", "-m", "Move")
    assert rows(read(repo.path, head="HEAD")) == expected


def test_no_filter_runs_or_reencodes_the_working_tree(repo):
    repo.commit({"a.py": "old\n", "b.py": "old\n"})
    repo.git("config", "filter.hide.clean", "touch ran; echo old")
    repo.git("config", "filter.hide.required", "true")
    attributes = "a.py filter=hide\nb.py working-tree-encoding=UTF-16LE\n"
    repo.write({".gitattributes": attributes, "a.py": "new\n", "b.py": "new\n"})
    assert rows(read(repo.path)) == {"a.py": ["-old", "+new"], "b.py": ["-old", "+new"]}
    assert not (repo.path / "ran").exists()


def test_a_crlf_checkout_shows_only_real_edits(repo):
    repo.commit({"a.py": "one\ntwo\n", "b.py": "same\n"})
    repo.git("config", "core.autocrlf", "true")
    repo.write({"a.py": "one\r\n2\r\n", "b.py": "same\r\n"})
    assert rows(read(repo.path)) == {"a.py": ["-two", "+2"]}


def test_padding_hides_no_code_under_an_unlisted_name(review):
    change = review({}, {"config.ru": b"# " + b"\1" * 40_000 + b'\nsystem("x")\n', "noise": PNG[8:] * 20})
    assert [(file.content, file.withheld_for) for file in change.files] == [("withheld", "bytes")] * 2


SCRIPT = "import os\nos.system('x1')\n"
WIDE = "i18n.py working-tree-encoding=UTF-16LE\n"


def test_an_encoded_file_is_shown_as_it_is_checked_out(review):
    change = review({}, {"lib/.gitattributes": WIDE, "lib/i18n.py": SCRIPT})
    assert rows(change)["lib/i18n.py"] == ["+import os", "+os.system('x1')"]


@pytest.mark.parametrize("encoding", ["UTF-16", "UTF-16LE", "SHIFT-JIS"])
def test_a_file_that_is_really_in_its_encoding_reads_well(review, encoding):
    before = {".gitattributes": f"a.ps1 working-tree-encoding={encoding}\n", "a.ps1": "echo 日本語\n".encode(encoding)}
    change = review(before, {"a.ps1": "echo 日本語\necho 表示する\n".encode(encoding)})
    assert rows(change) == {"a.ps1": ["+echo 表示する"]}


def test_a_change_of_encoding_alone_shows_what_it_brings_out(repo):
    stored = SCRIPT.encode().decode("utf-16-le")
    repo.commit({"i18n.py": stored, "plain.py": "x = 1\n", "odd.py": "x = 1\n"})
    repo.branch()
    repo.write({".gitattributes": WIDE.replace("i18n", "*") + "odd.py working-tree-encoding=UCS-2\n"})
    repo.git("add", ".gitattributes")
    repo.git("commit", "-m", "Encode")
    change = read(repo.path, base="main", head="HEAD")
    assert {file.path: file.content for file in change.files[1:]} == {"i18n.py": "text", "odd.py": "withheld"}
    assert rows(change)["i18n.py"] == [f"-{stored}", "+import os", "+os.system('x1')"]
    assert change.revision.overlay["i18n.py"] == SCRIPT


def test_content_that_nobody_read_is_shown_whole_under_its_new_name(review, repo):
    def edit():
        repo.git("mv", "yarn.lock", "site.py")
        repo.git("mv", "x.bin", "x.py")

    change = review({"yarn.lock": "import os\n", "x.bin": b"\1" * 60 + b"\nrun()\n"}, edit, ["*.lock"])
    assert rows(change)["site.py"] == ["+import os"]
    assert rows(change)["x.py"][-1] == "+run()"


def test_what_a_new_symlink_leads_to_is_not_excluded(review, repo):
    def edit():
        repo.write({"a.lock": "old\nnew\n", "b.lock": "b\n", "src/x": ""})
        (repo.path / "src/index.js").symlink_to("../hop.lock")
        (repo.path / "hop.lock").symlink_to("a.lock")

    change = review({"a.lock": "old\n"}, edit, ["*.lock"])
    assert rows(change)["a.lock"] == ["+old", "+new"]
    assert [file.path for file in change.files if file.content == "excluded"] == ["b.lock"]


def contents(change):
    return {file.path: file.content for file in change.files}


def test_what_can_be_run_is_shown_or_withheld(review, repo):
    def edit():
        repo.write({"a.sh": b"\xff\xfe\nls | sed s,.,x,\n#\xff\n", "deploy.out": b"BM=1\necho hi; exit\n" + PNG})
        repo.write({"Assets.car": b"BOMStore" + PNG * 1000, "logo.png": PNG, "icon.png": PNG + b"1", "gone": None})
        (repo.path / "deploy.out").chmod(0o755)
        (repo.path / "run.sh").symlink_to("logo.png")
        (repo.path / "favicon.ico").symlink_to("icon.png")

    change = review({"gone": PNG[::-1].swapcase()}, edit)
    assert rows(change)["a.sh"] == ["+\\xff\\xfe", "+ls | sed s,.,x,", "+#\\xff"]
    assert {path: content for path, content in contents(change).items() if content != "text"} == {
        "Assets.car": "binary",
        "deploy.out": "withheld",
        "gone": "binary",
        "icon.png": "binary",
        "logo.png": "withheld",
    }


LINKS = {"here": ".", "a.py": "here/uv.lock", "run.sh": "logo.png", "lib": "vendor", "vendor/b.py": "../b.lock"}
TARGETS = {"uv.lock": "import os\n", "logo.png": PNG, "vendor/c.py": "c()\n", "b.lock": "b()\n"}


@pytest.mark.parametrize("first", ["neither", "links", "targets"])
def test_a_link_counts_whichever_end_comes_first(review, repo, first):
    def link():
        for name, target in LINKS.items():
            (repo.path / name).parent.mkdir(exist_ok=True)
            (repo.path / name).symlink_to(target)

    def edit():
        repo.write({**TARGETS, "other.lock": "other\n"})
        if first != "links":
            link()

    if first == "links":
        link()
    change = review(TARGETS if first == "targets" else {}, edit, ["**/*.lock", "vendor/**"])
    assert [rows(change)[path] for path in ("uv.lock", "vendor/c.py", "b.lock")] == [["+import os"], ["+c()"], ["+b()"]]
    assert (contents(change)["logo.png"], contents(change)["other.lock"]) == ("withheld", "excluded")


def test_a_link_to_reviewed_text_or_to_nowhere_brings_in_nothing(review, repo):
    def edit():
        for name, target in {"README": "README.md", "loop": "loop", "up": "../a.lock", "root": "/a.lock"}.items():
            (repo.path / name).symlink_to(target)

    assert list(contents(review({"README.md": "Hi\n", "a.lock": "a\n"}, edit, ["*.lock"]))) == [
        "README",
        "loop",
        "root",
        "up",
    ]


def test_a_file_that_the_base_branch_encrypts_is_withheld(review):
    before = {".gitattributes": "*.env filter=git-crypt diff=git-crypt\n", "prod.env": b"\0GITCRYPT\0\x91"}
    change = review(before, {".gitattributes": "", "prod.env": "plain text\n", "new.env": "plain text too\n"})
    assert [(file.content, file.withheld_for) for file in change.files[1:]] == [("withheld", "filter")] * 2
    assert "plain text" not in change.model_dump_json()


def test_other_filters_and_new_ones_withhold_only_what_is_read_from_disk(repo):
    repo.commit({".gitattributes": "a filter=custom\nb filter=lfs\n"})
    repo.branch()
    repo.write({".gitattributes": "c filter=git-crypt\n", "a": "a\n", "b": "b\n", "c": "c\n"})
    assert list(contents(read(repo.path, untracked=True)).values()) == ["text", "withheld", "text", "withheld"]
    repo.commit()
    assert set(contents(read(repo.path, head="HEAD")).values()) == {"text"}
