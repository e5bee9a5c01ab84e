import json
import subprocess
import sys
from pathlib import Path

import pytest

from lensgate.adapters.sarif import read_candidates
from lensgate.domain.errors import UsageError


def result(uri="a.py", base=None, **fields):
    place = {"artifactLocation": {"uri": uri, "uriBaseId": base}, "region": {"startLine": 3}}
    return {"ruleId": "R1", "message": {"text": "Bad"}, "locations": [{"physicalLocation": place}], **fields}


@pytest.fixture
def read(tmp_path):
    def read(results, rules=(), **run):
        log = {
            "version": "2.1.0",
            "runs": [{"tool": {"driver": {"name": "scan", "rules": rules}}, "results": results, **run}],
        }
        (tmp_path / "x.sarif").write_text(json.dumps(log))
        return read_candidates(tmp_path / "x.sarif", tmp_path)

    return read


def test_real_output_of_ruff(tmp_path):
    (tmp_path / "café x.py").write_text("import os\n\neval(os.name)\n")
    options = ["--isolated", "--no-cache", "--select=S", "--output-format=sarif", "--output-file=x.sarif"]
    subprocess.run([sys.executable, "-m", "ruff", "check", *options], cwd=tmp_path)
    [found] = read_candidates(tmp_path / "x.sarif", tmp_path)
    assert (found.tool, found.rule, found.file, found.line) == ("ruff", "S307", "café x.py", 3)


@pytest.mark.parametrize(
    ("name", "tool", "rule", "cwe", "message"),
    [
        ("bandit", "Bandit", "B307", "CWE-78", "Use of possibly insecure function"),
        ("semgrep", "Semgrep OSS", "no-eval", "CWE-95", "formula is run as code."),
    ],
)
def test_real_output_of_bandit_and_semgrep(tmp_path, name, tool, rule, cwe, message):
    """From Bandit 1.9.4, and Semgrep 1.189.0 with a rule of ours, on two calls of `eval`. The second is suppressed."""
    [found] = read_candidates(Path(__file__).parent / f"sarif/{name}.sarif", tmp_path)
    assert (found.tool, found.rule, found.cwes) == (tool, rule, (cwe,))
    assert (found.file, found.line, found.end_line) == ("app/tools.py", 2, 2)
    assert found.message.startswith(message)


def test_locations(read, tmp_path):
    bases = {
        "HERE": {"uri": tmp_path.as_uri() + "/"},
        "SRC": {"uri": "src/", "uriBaseId": "HERE"},
        "CI": {"uri": "file:///build/elsewhere/"},
        "LOOP": {"uriBaseId": "LOOP"},
    }
    places = [
        ("./a%20b.py", "%SRCROOT%"),
        ("a.py", "SRC"),
        ("src\\a.py", "CI"),
        ("a.py", "LOOP"),
        ("file:///x/a.py", None),
    ]
    found = read([result(*place) for place in places], originalUriBaseIds=bases)
    assert [each.file for each in found] == ["a b.py", "src/a.py", "src/a.py", "a.py", "/x/a.py"]


def test_rules_messages_and_weaknesses(read):
    rule = {
        "id": "R2",
        "help": {"text": "Bind it."},
        "messageStrings": {"m": {"text": "{0} reaches {{{1}}}"}},
        "properties": {"tags": ["external/cwe/cwe-089", "CWE-20: Input"]},
    }
    taxa = [{"id": "79", "toolComponent": {"name": "CWE"}}]
    message = {"id": "m", "arguments": ["name", "query"]}
    [found] = read([result(ruleId=None, ruleIndex=1, message=message, taxa=taxa)], [{"id": "R1"}, rule])
    assert (found.rule, found.message, found.help) == ("R2", "name reaches {query}", "Bind it.")
    assert found.cwes == ("CWE-89", "CWE-20", "CWE-79")


def test_only_open_results_count(read):
    closed = [result(kind="pass"), result(suppressions=[{"kind": "inSource"}]), result(baselineState="absent")]
    assert [each.file for each in read([*closed, result("b.py", suppressions=[{"status": "rejected"}])])] == ["b.py"]


def test_a_quoted_secret_is_masked(read):
    [found] = read([result(message={"text": "Possible hardcoded password: 'open sesame' \ud800"})])
    assert found.message == "Possible hardcoded password: '[MASKED:password]' ?"


def test_a_failed_scan_is_not_an_empty_one(read):
    assert read([]) == []
    for results, run in [(None, {}), ([], {"invocations": [{"executionSuccessful": False}]})]:
        with pytest.raises(UsageError, match="did not finish"):
            read(results, **run)


@pytest.mark.parametrize(
    "text", ["", "{", "[]", '{"results": []}', '{"version": "1.0.0", "runs": []}', "[" * 9999], ids=len
)
def test_anything_else_is_refused(tmp_path, text):
    (tmp_path / "x.sarif").write_text(text)
    with pytest.raises(UsageError, match="is not SARIF"):
        read_candidates(tmp_path / "x.sarif", None)
