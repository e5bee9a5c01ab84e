"""Version 0.1.0 had no grammar for these files. It wrote the sample by dismissing each finding: never regenerate it."""

from pathlib import Path

import pytest

from tests.support import deciding
from tests.support.reviews import findings, proposal

journal_only = deciding.journal_only
pytestmark = pytest.mark.usefixtures("journal_only")

FILES = {
    "a.c": "#include <a.h>\nstatic int\nfind(int v)\n{\n  v = clean(v);\n  run(1);\nout:\n  run(2);\n}\n",
    "a.h": "BROKEN BY A MACRO;\nint find(int v)\n{\n  clean(v);\n  run(3);\n#if A\n  log();\n#endif\n}\n",
    "a.cpp": "template <class T>\nint A::find(T v) {\n  clean(v);\n  return run(4);\n}\n",
    "a.cs": "namespace N;\nclass A {\n  int Size {\n    get { clean(v); return run(5); }\n  }\n}\n",
    "a.kt": "class A {\n  fun String.find() {\n    clean(this)\n    run(6)\n  }\n}\n",
    "a.php": "<?php\nclass A {\n  function find($v) {\n    clean($v);\n    run(7);\n    echo <<<X\nText\nX;\n  }\n}\n",
    "a.rb": "class A::B\n  def self.find?(v)\n    clean(v)\n    run(8)\n  end\nend\n",
}


def flag_every_run(seen):
    lines = ((path, *row) for path, text in FILES.items() for row in enumerate(text.split("\n"), 1))
    return findings(*(proposal(path, number, text.strip()) for path, number, text in lines if "run(" in text))


async def test_decisions_from_before_a_grammar_hold_until_the_code_changes(reviewer, repo):
    repo.commit({".lensgate/decisions.yaml": Path(__file__).with_name("released_decisions.yaml").read_text()})
    repo.branch()
    reviewer.on("findings", flag_every_run)

    repo.commit(FILES)
    result = await reviewer.review(base="main")
    assert [each.decision and each.decision.standing for each in result.kept] == ["in_force"] * 8

    repo.commit({path: text.replace("clean(", "dirty(") for path, text in FILES.items()})
    result = await reviewer.review(base="main")
    assert {each.file for each in result.kept if each.gating} == set(FILES)
