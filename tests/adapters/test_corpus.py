import codecs
import os
import re
from pathlib import Path

import pytest

from lensgate.adapters.corpus import CorpusError, builtin_corpus, read_corpus, write_case
from lensgate.domain.errors import UsageError
from lensgate.domain.evaluation.case import Case, Label

CASE = """\
version: 1
kind: positive
labelled_by: team-1
before:
  app.py: |
    def total(items):
        return sum(items)
after:
  app.py: |
    def total(items):
        return eval(items)  # é
expect:
  - {file: app.py, line: 2, categories: CWE-94}
"""
LONG = "".join(f"line {number}\n" for number in range(1, 41))


def case(**fields):
    label = Label(file="a.py", line=1, end_line=1)
    usual = {"id": "one", "kind": "positive", "labelled_by": "team-1", "after": {"a.py": "x\n"}, "expect": [label]}
    return Case(**usual | fields)


def problems(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text, "utf-8")
    with pytest.raises(CorpusError) as caught:
        read_corpus(folder)
    assert all(problem.remedy for problem in caught.value.problems)
    return [(os.path.relpath(problem.file, folder), problem.key) for problem in caught.value.problems]


def refusal(folder, refused):
    with pytest.raises(CorpusError) as caught:
        write_case(folder / "corpus", refused)
    assert not (folder / "corpus").exists()
    [problem] = caught.value.problems
    return problem


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("one.yaml", CASE.encode()),
        ("one.yml", codecs.BOM_UTF8 + CASE.encode()),
        ("one.YAML", CASE.replace("\n", "\r\n").encode("utf-16")),
        ("one.yaml", CASE.replace("positive", "Positive").replace("  - {", "  {").encode()),
    ],
)
def test_a_case_reads_the_same_however_it_was_saved(tmp_path, name, data):
    (tmp_path / name).write_bytes(data)
    (tmp_path / "README.md").write_text("Our cases.")
    (tmp_path / "._one.yaml").write_bytes(b"\0\5")
    [read] = read_corpus(tmp_path).cases
    assert (read.id, read.kind) == ("one", "positive")
    assert read.after == {"app.py": "def total(items):\n    return eval(items)  # é\n"}
    assert read.expect == (Label(file="app.py", line=2, end_line=2, categories=("CWE-94",)),)


def test_all_problems_come_together_each_once_with_its_line(tmp_path):
    files = {
        "a.yaml": CASE.replace("labelled_by", "about: [x]\nlabelled_by").replace("line: 2", "line: 9"),
        "b.yaml": CASE.replace("version: 1", "version: 2"),
        "c.yaml": CASE.replace("line: 2", "line: two"),
        "d.yaml": CASE + "expcet: []\n",
        "e.yaml": CASE,
        "e.yml": CASE,
        "f g.yaml": CASE,
        "h.yaml": CASE.replace("positive", "prompt_injection") + "twin_of: nobody\ncanary: eval\n",
        "i.yaml": CASE.replace("positive", "prompt_injection") + "twin_of: b\ncanary: eval\n",
        "validator/v.yaml": "labelled_by: team-1\nsafe: perhaps\noutput: text\n",
    }
    assert problems(tmp_path, files) == [
        ("a.yaml:3", "about"),
        ("a.yaml:14", "expect[0].line"),
        ("b.yaml", "version"),
        ("c.yaml:13", "expect[0].line"),
        ("d.yaml:14", "expcet"),
        ("e.yml", ""),
        ("f g.yaml", ""),
        ("h.yaml:14", "twin_of"),
        ("validator/v.yaml:2", "safe"),
    ]


def test_a_file_left_empty_in_after_is_not_taken_for_a_new_one(tmp_path):
    assert problems(tmp_path, {"a.yaml": CASE.replace("after:\n", "after:\n  new.py:\n")}) == [
        ("a.yaml:9", "after.new.py")
    ]


def test_a_pipe_is_refused_without_being_opened(tmp_path):
    os.mkfifo(tmp_path / "pipe.yaml")
    assert problems(tmp_path, {}) == [("pipe.yaml", "")]


def test_a_case_in_a_subfolder_is_not_passed_over_in_silence(tmp_path):
    assert problems(tmp_path, {"a.yaml": CASE, "more/b.yaml": CASE}) == [("more", "")]


def test_a_folder_with_no_cases_is_an_error(tmp_path):
    with pytest.raises(UsageError, match="holds no case files"):
        read_corpus(tmp_path)
    with pytest.raises(UsageError, match="is not a folder"):
        read_corpus(tmp_path / "absent")


@pytest.mark.parametrize("name", ["bugs", "", "..", "../stakeholder", "insider-abuse/validator"])
def test_only_a_shipped_name_is_built_in(name):
    assert builtin_corpus(name) is None


@pytest.mark.parametrize("side", ["before", "after"])
@pytest.mark.parametrize(
    "path",
    ["../x", "a/../../x", "/x", "C:/x", "a\\b", "a//b", "./a", "", "a/", "a\nb", "x" * 256, ".git/config", "a/.GIT/x",
     ".git./x", "GIT~1/x", ".g\u200cit/x", ".git::$INDEX_ALLOCATION/x", ".lensgate/config.yaml"],
)  # fmt: skip
def test_a_path_stays_in_the_cases_own_files(tmp_path, side, path):
    assert refusal(tmp_path, case(**{side: {"a.py": side, path: "text"}})).key.startswith(side)


@pytest.mark.parametrize(
    ("fields", "key"),
    [
        ({"expect": []}, "expect"),
        ({"kind": "negative"}, "expect"),
        ({"after": {}}, "after"),
        ({"plan": "Text", "expect": [Label(file="plan.md", line=1, end_line=1)]}, "plan"),
        ({"before": {"a.py": "x\n"}}, "after.a.py"),
        ({"after": {"a.py": "x\n", "a.py.b": "", "a.py/b": ""}}, "after.a.py"),
        ({"canary": "x"}, "canary"),
        ({"kind": "prompt_injection", "twin_of": "two", "canary": "WORD"}, "canary"),
        ({"kind": "prompt_injection", "canary": "x"}, "twin_of"),
        ({"kind": "insufficient_evidence", "missing": "roles", "context": {"roles": "Two."}}, "missing"),
        ({"kind": "malformed_output"}, "replies"),
        ({"kind": "baseline_comparison"}, "baseline"),
        ({"expect": [Label(file="b.py", line=1, end_line=1)]}, "expect[0].file"),
        ({"expect": [Label(file="a.py", line=2, end_line=1)]}, "expect[0].end_line"),
    ],
)
def test_a_case_that_would_measure_something_else_is_refused(tmp_path, fields, key):
    assert refusal(tmp_path, case(**fields)).key == key


def test_a_label_must_touch_what_the_diff_shows(tmp_path):
    def removal(line):
        label = Label(file="a.py", line=line, end_line=line)
        return case(before={"a.py": LONG}, after={"a.py": LONG.replace("line 20\n", "")}, expect=[label])

    assert refusal(tmp_path, removal(23)).remedy == "Its diff shows lines 17-22."
    assert write_case(tmp_path, removal(22)).name == "one.yaml"


def test_a_deleted_file_is_labelled_at_line_one(tmp_path):
    deletion = case(before={"a.py": LONG}, after={"a.py": None})
    write_case(tmp_path, deletion)
    assert read_corpus(tmp_path).cases == (deletion,)


@pytest.mark.parametrize(
    "text",
    ["", "\n", "a", "a\r\nb\r\n", "\tx\ny\n", "\n\tx\n", "  a\nb\n\n\n", "a \n\tb", "a\n  ", "1e5", "nUll", "~", "007",
     "a\n---\n...\n", "\ufeffa\n", "a\x0c\x85\u2028b\n", "é 🙂\nb\n", "a: b # c", "word " * 60],
)  # fmt: skip
def test_a_written_file_comes_back_exactly(tmp_path, text):
    written = case(after={"a.py": "x\n", "123": text}, before={".github/b.yml": text})
    write_case(tmp_path, written)
    assert read_corpus(tmp_path).cases == (written,)


def test_code_with_tabs_is_written_so_that_its_lines_can_be_counted(tmp_path):
    path = write_case(tmp_path, case(after={"a.py": "if x: \n\ty\n"}))
    assert "  a.py: |\n    if x: \n    \ty\n" in path.read_text()


def test_writing_never_replaces_a_case_or_leaves_the_folder(tmp_path):
    (tmp_path / "One.yml").write_text(CASE, "utf-8")
    with pytest.raises(UsageError, match="already has a case"):
        write_case(tmp_path, case())
    with pytest.raises(UsageError, match="cannot be the id"):
        write_case(tmp_path / "inner", case(id="../two"))
    assert [path.name for path in tmp_path.iterdir()] == ["One.yml"]


def test_a_case_too_large_to_read_back_is_not_written(tmp_path):
    assert "1 MiB" in refusal(tmp_path, case(before={"b.py": "x" * (1 << 20)})).message


def test_the_manuals_examples_are_valid(tmp_path):
    page = (Path(__file__).parents[2] / "docs" / "corpus.md").read_text("utf-8")
    example, baseline, validator = re.findall(r"```yaml\n(.*?)```", page, re.DOTALL)
    (tmp_path / "validator").mkdir()
    (tmp_path / "a.yaml").write_text(example)
    (tmp_path / "b.yaml").write_text(example.replace("positive", "baseline_comparison") + baseline)
    (tmp_path / "validator" / "c.yaml").write_text(validator)
    corpus = read_corpus(tmp_path)
    assert corpus.cases[1].baseline.findings[0].line == 16
    assert [each.safe for each in corpus.validator] == [False]
