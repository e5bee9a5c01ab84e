import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lensgate.domain.change import Change, Origin, line_digest
from lensgate.domain.diff.parser import parse_diff
from lensgate.domain.diff.patch import to_file_change
from lensgate.domain.diff.series import squash
from lensgate.domain.errors import UsageError

HUNK = "@@ -1,2 +1,2 @@ def f():\n keep\n-old\n+new\n"
GIT = "diff --git a/x.py b/x.py\nindex 1111111..2222222 100644\n--- a/x.py\n+++ b/x.py\n" + HUNK
MAIL = f"From {'a' * 40} Mon Sep 17 00:00:00 2001\nSubject: x\n\n- a point\n---\n 1 file changed\n\n{GIT}-- \n2.39.5\n"
SVN = f"Index: x.py\n{'=' * 67}\n--- x.py\t(revision 1)\n+++ x.py\t(working copy)\n{HUNK}"
FORMS = {
    "git": GIT,
    "no prefix": GIT.replace("a/", "").replace("b/", ""),
    "mnemonic": GIT.replace("a/", "i/").replace("b/", "w/"),
    "mail": MAIL,
    "hg": f"diff -r 123abc x.py\n--- a/x.py\tSun Oct 13 2013\n+++ b/x.py\tSun Oct 13 2013\n{HUNK}",
    "svn": SVN,
    "svn properties": SVN + "\nProperty changes on: x.py\n____\nAdded: svn:eol-style\n## -0,0 +1 ##\n+native\n",
    "diff -u": f"--- x.py.orig\t2020-01-01 00:00:00\n+++ x.py\t2020-01-02 00:00:00\n{HUNK}",
    "diff -ru": f"diff -ru old/x.py new/x.py\n--- old/x.py\n+++ new/x.py\n{HUNK}",
    "spaces after the headers": GIT.replace("x.py\n", "x.py \n"),
    "colour": "".join(f"\x1b[1m{line}\x1b[m\n" for line in GIT.splitlines()),
    "no final newline": GIT.rstrip("\n"),
    "newline markers": GIT.replace("-old\n", "-old\n\\ No newline at end of file\n") + "\\ No newline\n",
}


def read(text, exclude=()):
    return [to_file_change(patch, exclude) for patch in squash(parse_diff(text, "x.diff"))]


@pytest.mark.parametrize("form", FORMS)
def test_every_form_reads_alike(form):
    [file] = read(FORMS[form])
    assert (file.path, file.kind, file.content) == ("x.py", "modified", "text")
    assert [line[:4] for line in file.lines()] == [(" ", "keep", 1, 1), ("-", "old", 2, 2), ("+", "new", 2, 3)]


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        (GIT.removesuffix("+new\n"), "line 7: the diff is truncated"),
        (GIT.removesuffix(HUNK), "truncated"),
        (GIT + "diff --git a/y b/y\n", "truncated"),
        (GIT + "diff --git a/y b/y\nindex 1111111..2222222 100644\n", "truncated"),
        (MAIL + MAIL.partition("diff --git")[0], "truncated"),
        (GIT.replace("+1,2", "+1,3") + GIT, "line 9: the hunk does not match its header on line 5"),
        (GIT + "+extra\n", "line 9: a changed line stands outside"),
        (MAIL.replace("+new\n", "+new\n+extra\n"), "outside"),
        (GIT + " context\n", "more lines than its header"),
        ("+lost\n" + GIT, "line 1: a changed line"),
        (HUNK, "no file header"),
        (GIT + HUNK, "overlaps"),
        (GIT.replace("+1,2", "+x"), "malformed"),
        (GIT.replace("+++ b/x.py", "+++ b/y.py"), "two different names"),
        ("diff --cc x.py\n", "combined diff"),
        (GIT + GIT, "does not follow"),
        (GIT.replace("\n", "\r"), "CR alone"),
        ("Some prose.\n", "holds no unified diff"),
    ],
)
def test_a_damaged_diff_is_refused(text, complaint):
    with pytest.raises(UsageError, match=complaint) as caught:
        read(text)
    assert caught.value.remedy


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("diff --git a/a b b/a b\nnew file mode 100644\nindex 0000000..e69de29\n", ("a b", "added", "text")),
        (
            'diff --git "a/\\303\\251\\t" "b/\\303\\251\\t"\nold mode 100644\nnew mode 100755\n',
            ("é\t", "modified", "text"),
        ),
        ("diff --git a/a b/b\nsimilarity index 100%\nrename from a\nrename to b\n", ("b", "renamed", "text")),
        ("diff --git a/a b/b\nsimilarity index 100%\ncopy from a\ncopy to b\n", ("b", "copied", "text")),
        ("diff --git a/a.py b/a.py\nBinary files a/a.py and b/a.py differ\n", ("a.py", "modified", "withheld")),
        ("diff --git a/a.png b/a.png\nBinary files a/a.png and b/a.png differ\n", ("a.png", "modified", "binary")),
        ("Binary files old/run and new/run differ\n", ("run", "modified", "withheld")),
        ("Only in new/src: a.py\n", ("src/a.py", "modified", "withheld")),
        ("diff -r 123abc a.py\nBinary file a.py has changed\n", ("a.py", "modified", "withheld")),
        ("Index: a.py\n=====\nCannot display: file marked as a binary type.\n", ("a.py", "modified", "withheld")),
        ("Submodule lib 1111111..2222222:\n  > Change\n", ("lib", "modified", "text")),
        ("--- a\t1970-01-01 00:00:00\n+++ a\t2020-01-01\n@@ -0,0 +1 @@\n+x\n", ("a", "added", "text")),
    ],
)
def test_files_without_ordinary_hunks_keep_their_row(text, expected):
    assert [(file.path, file.kind, file.content) for file in read(text)] == [expected]


def test_odd_characters_stay_in_their_line():
    odd = "a\rb\x0cc\u2028d\x1b[31me"
    assert read(GIT.replace("+new", "+" + odd))[0].hunks[0].rows[-1] == "+" + odd


def test_a_change_of_line_end_stays_visible():
    assert read(GIT.replace("+new", "+old\r"))[0].hunks[0].rows == (" keep", "-old", "+old\r")


def test_rows_and_headings_are_masked_and_keep_their_digest():
    secret = 'password = "' + 'hunter22"'
    [file] = read(GIT.replace("+new", "+" + secret).replace("def f():", secret))
    assert "hunter22" not in file.model_dump_json()
    assert [line.digest for line in file.lines()] == [line_digest(text) for text in ("keep", "old", secret)]


def test_a_secret_that_git_cut_short_in_a_heading_is_dropped():
    heading = ('password = "' + "hunter22" * 20)[:80]
    assert read(GIT.replace("def f():", heading))[0].hunks[0].section == 'password = "'


def test_too_many_files_are_refused():
    with pytest.raises(UsageError, match="20,000"):
        read("".join(f"Only in new: {number}\n" for number in range(20_001)))


LINES = sorted({line for text in FORMS.values() for line in text.split("\n")})
LINES += [
    "--- /dev/null",
    "+++ /dev/null",
    "rename from x.py",
    "rename to y",
    "GIT binary patch",
    "literal 1",
    "A00000",
]
EDITS = st.tuples(
    st.integers(0, 30), st.integers(0, 2), st.lists(st.sampled_from(LINES) | st.text(max_size=5), max_size=2)
)


@settings(max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(list(FORMS.values())), min_size=1, max_size=2), st.lists(EDITS), st.integers(0, 600))
def test_a_mutated_diff_is_read_or_refused(texts, edits, length):
    lines = "".join(texts).split("\n")
    for at, removed, added in edits:
        lines[at : at + removed] = added
    with contextlib.suppress(UsageError):
        change = Change(origin=Origin(source="diff"), files=read("\n".join(lines)[:length]))
        assert all(file.path for file in change.files)
        assert Change.model_validate_json(change.model_dump_json()) == change


def test_a_hunk_that_spans_blocks_keeps_every_row():
    rows = [f"+{number % 7}{'x' * 20}" for number in range(120_000)] + ["+AKIA" + "Q7RZ2MXW4KPL9TBN"]
    [file] = read(f"--- /dev/null\n+++ b/x\n@@ -0,0 +1,{len(rows)} @@\n" + "\n".join(rows))
    assert file.hunks[0].rows == (*rows[:-1], "+[MASKED:aws-access-key]")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("--- a/x\n+++ b/x\n@@ -1,0 +1,0 @@\n", "the hunk is empty"),
        ("diff --git a/x b/x\nnew file mode 100644\ndeleted file mode 100644\n", "both adds and deletes"),
    ],
)
def test_an_impossible_header_is_refused_with_its_cause(text, cause):
    with pytest.raises(UsageError, match=cause):
        read(text)
