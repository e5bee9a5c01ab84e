from concurrent.futures import ThreadPoolExecutor

import pytest

from lensgate.adapters.code.outline import PlainOutline
from lensgate.adapters.code.reader import CodeLocation, CodeReader
from lensgate.adapters.code.source_cache import SourceCache
from lensgate.adapters.git.snapshot import Snapshot
from lensgate.domain.calls import estimate_tokens
from lensgate.domain.code_format import format_excerpt

SINK = "from checks import vet_name\n\ndef lookup(name):\n    return query(vet_name(name))\n"
ELSEWHERE = 'from db import lookup\n\ndef vet_name(name):\n    return lookup("HIDDEN")\n'


def function(name, length, changed=()):
    rows = (f"    step_{row} = {'new' if row in changed else 'old'}({row})\n" for row in range(length))
    return f"def {name}(value):\n{''.join(rows)}\n\n"


def cost(excerpts):
    return estimate_tokens("\n\n".join(map(format_excerpt, excerpts)))


def test_without_a_revision_everything_is_empty():
    reader = CodeReader(None, ())
    assert reader.surroundings_many([CodeLocation("a.py", [1])], 100) == [()]
    assert (reader.around_hunks([], 100), reader.for_change([], 100)) == ((), ())


def test_missing_files_and_lines_keep_their_place_in_the_results(project):
    reader = project.commit({"db.py": SINK, "empty.py": ""}).reader
    sites = [
        CodeLocation("gone.py", [1]),
        CodeLocation("empty.py", [1]),
        CodeLocation("db.py", []),
        CodeLocation("db.py", [0]),
        CodeLocation("db.py", [5]),
    ]
    assert [bool(found) for found in reader.surroundings_many(sites, 1000)] == [False, False, False, False, True]


@pytest.mark.parametrize("how", ["tracked", "excluded", "untracked", "symlink", "linked folder"])
def test_only_tracked_files_inside_the_repository_appear(project, tmp_path, how):
    outside = tmp_path / "outside"
    outside.mkdir()
    (outside / "__init__.py").write_text(ELSEWHERE)
    if how == "symlink":
        (project.repo.path / "checks.py").symlink_to(outside / "__init__.py")
    if how == "linked folder":
        (project.repo.path / "checks").symlink_to(outside)
    project.commit({"db.py": SINK} | ({"checks.py": ELSEWHERE} if how in ("tracked", "excluded") else {}))
    edits = {"db.py": SINK.replace("query", "execute")} | ({"checks.py": ELSEWHERE} if how == "untracked" else {})
    files = project.edit(edits, exclude=["checks.py"] if how == "excluded" else [])
    for found in (project.around("db.py", "execute"), project.reader.for_change(files, 6000, hints=["vet"])):
        assert any("HIDDEN" in excerpt.text for excerpt in found) == (how == "tracked")
    assert bool(project.reader.surroundings_many([CodeLocation("checks.py", [4])], 6000)[0]) == (how == "tracked")


def test_secrets_in_surrounding_code_are_masked(project):
    secret = "ghp_" + "a1B2c3" * 6
    project.commit({"db.py": SINK, "checks.py": ELSEWHERE.replace("HIDDEN", secret)})
    shown = project.shown("db.py", "query")
    assert "[MASKED:" in shown
    assert secret not in shown


def test_names_in_removed_code_count(project):
    project.commit({"db.py": "def lookup(name):\n    return query(name)\n", "a.py": 'def vet_name(n):\n    "GONE"\n'})
    assert "GONE" not in project.shown("db.py", "query")
    assert "GONE" in project.shown("db.py", "query", extra_text="    vet_name(name)")


def test_names_in_comments_strings_and_libraries_are_not_followed(project):
    project.commit(
        {
            "db.py": 'from markup import escape_all\n\ndef lookup(a):\n    return escape_all("vet(a)")  # vet(a)\n',
            "a.py": 'def vet(a):\n    return "lookup(a)"\n\ndef escape_all(a):\n    pass  # lookup(a)\n',
            "b.py": "from remote import lookup\n\ndef use():\n    lookup(1)\n",
            "c.py": "def lookup(a):\n    pass\n\ndef use():\n    lookup(1)\n",
            "d.js": "function use() { lookup(1); }\n",
        }
    )
    assert {excerpt.path for excerpt in project.around("db.py", "return")} == {"db.py"}


def test_production_callers_come_before_tests(project):
    caller = "from db import lookup\n\ndef use():\n    lookup(1)\n"
    project.commit({"db.py": SINK, "z/deep/web.py": caller} | {f"tests/test_{n}.py": caller for n in range(20)})
    assert [each.path for each in project.around("db.py", "query") if each.role == "caller"] == ["z/deep/web.py"]


@pytest.mark.parametrize(
    ("home", "sink", "caller"),
    [
        ("app/db.py", "def find(a):\n    SINK(a)\n", "from app.db import find\n\ndef show(a):\n    find(a)\n"),
        ("app/db.py", "def find(a):\n    SINK(a)\n", "from app import db\n\ndef show(a):\n    db.find(a)\n"),
        (
            "app/utils.js",
            "export function run(a) {\n  SINK(a);\n}\n",
            'import {\n  run,\n} from "../app/utils";\n\nfunction show(a) {\n  run(a);\n}\n',
        ),
        (
            "app/db/db.go",
            "package db\n\nfunc Query(a string) {\n\tSINK(a)\n}\n",
            'package web\n\nimport (\n\t"example.com/app/db"\n)\n\nfunc show(a string) {\n\tdb.Query(a)\n}\n',
        ),
    ],
)
def test_a_common_name_in_a_commonly_named_module_is_followed_through_imports(project, home, sink, caller):
    ending = home.rpartition(".")[2]
    namesakes = {f"app/near{n}.py": "def other(db):\n    db.find(1)\n" for n in range(20)}
    project.commit({home: sink, f"web/views.{ending}": caller, **namesakes})
    callers = [(each.path, each.name) for each in project.around(home, "SINK") if each.role == "caller"]
    assert callers == [(f"web/views.{ending}", "show")]


def test_middleware_above_a_route_is_selected(project):
    project.commit(
        {
            "web.js": """
                import { requireLogin } from "./session";
                router.use(requireLogin);
                router.get("/other", (req, res) => res.end());
                router.get("/x", (req, res) => {
                  res.send(req.query.a);
                });
            """,
            "session.js": 'export function requireLogin() { return "MIDDLEWARE"; }\n',
        }
    )
    shown = project.shown("web.js", "res.send")
    assert ["router.use" in shown, "MIDDLEWARE" in shown, "/other" in shown] == [True, True, False]


def test_searches_are_batched_and_common_names_are_never_searched_for(project, monkeypatch):
    files = {f"m{n}.py": f"def find_{n}(a):\n    return a.get(run(help_{n}(a)))\n" for n in range(20)}
    files |= {f"s{n}.py": f"def serve_{n}(a):\n    find_{n}(a)\n\ndef get(a):\n    pass\n" for n in range(20)}
    searches, grep = [], Snapshot.grep
    monkeypatch.setattr(Snapshot, "grep", lambda self, words: searches.append(words) or grep(self, words))
    found = project.commit(files).reader.surroundings_many([CodeLocation(f"m{n}.py", [2]) for n in range(20)], 6000)
    assert [[each.name for each in excerpts] for excerpts in found] == [[f"find_{n}", f"serve_{n}"] for n in range(20)]
    assert len(searches) == 2
    assert not {"get", "run"} & {word for words in searches for word in words}


def test_answers_do_not_depend_on_batch_order_or_thread(project):
    files = {
        f"m{n}.py": f"from m{(n + 1) % 8} import step_{(n + 1) % 8}\n\ndef step_{n}(a):\n    step_{(n + 1) % 8}(a)\n"
        for n in range(8)
    }
    project.commit(files)
    sites = [CodeLocation(path, [4]) for path in files]
    alone = [CodeReader(project.revision, ()).surroundings_many([site], 300)[0] for site in sites]
    assert all(len(excerpts) > 3 for excerpts in alone)
    assert CodeReader(project.revision, ()).surroundings_many(sites[::-1], 300) == alone[::-1]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda site: project.reader.surroundings_many([site], 300)[0], sites)) == alone


def test_a_huge_definition_is_narrowed_to_fit_the_budget(project):
    project.commit({"a.py": function("huge", 3000)})
    signature, window = excerpts = project.around("a.py", "step_2000 ", budget=500)
    assert signature.text == "def huge(value):"
    assert window.start < 2002 < window.end
    assert cost(excerpts) <= 500
    assert project.around("a.py", "step_2000 ", budget=100_000)[0].end == 3001


def test_minified_giant_and_deeply_nested_files_do_no_harm(project):
    project.commit(
        {
            "db.js": "function lookup(a) {\n  return vetName(a);\n}\n",
            "min.js": "function vetName(a){return lookup(a)};" * 20_000 + "\n",
            "giant.py": "".join(function(f"f{n}", 10) for n in range(3000)),
            "deep.js": "x = " + "[\n" * 3000 + "HERE" + "]\n" * 3000,
        }
    )
    assert {excerpt.path for excerpt in project.around("db.js", "vetName")} == {"db.js"}
    assert project.around("min.js", "vetName") == ()
    sources = SourceCache(project.reader.snapshot).sources(["db.js", "min.js", "giant.py"])
    assert [isinstance(source.outline, PlainOutline) for source in sources] == [False, True, True]
    assert project.around("giant.py", "def f2999")[0].name == "f2999"
    assert "HERE" in project.shown("deep.js", "HERE")


def test_the_finder_gets_the_definitions_that_hunks_do_not_show_whole(project):
    project.commit(
        {
            "long.py": function("before", 40) + function("edited", 40),
            "cut.py": function("shortened", 40) + function("after", 40),
            "short.py": function("short", 1),
            "gone.py": function("gone", 40),
        }
    )
    project.write({"added.py": "x = 1\n" * 50})
    project.repo.git("add", "added.py")
    files = project.edit(
        {
            "long.py": function("before", 40) + function("edited", 40, changed=[20]),
            "cut.py": function("shortened", 39) + function("after", 40),
            "short.py": function("short", 1, changed=[0]),
            "gone.py": None,
        }
    )
    found = project.reader.around_hunks(files, 6000)
    assert [(each.name, each.start, each.end) for each in found] == [("shortened", 1, 40), ("edited", 44, 84)]
    assert project.reader.around_hunks([file for file in files if file.path == "long.py"], 6000) == found[1:]
    assert 0 < cost(project.reader.around_hunks(files, 300)) <= 300


def test_a_bundle_holds_the_helpers_that_the_change_does_not_call(project):
    project.commit(
        {
            "admin/users.py": """
                from core import audit
                from core.access import permission_required

                @permission_required("admin")
                def remove(user):
                    audit.record("removed", user)
            """,
            "admin/export.py": "".join(function(f"export_{n}", 30) for n in range(30)),
            "core/audit.py": 'def record(what, who):\n    "AUDIT"\n\ndef audit_unused():\n    "UNRELATED"\n',
            "core/access.py": 'def permission_required(role):\n    "PERMISSION"\n',
        }
    )
    files = project.edit({"admin/export.py": "".join(function(f"export_{n}", 30, [15]) for n in range(30))})
    found = project.reader.for_change(files, 2000, hints=["audit", "permissions"])
    shown = "\n".join(excerpt.text for excerpt in found)
    assert all(text in shown for text in ("AUDIT", "PERMISSION", '@permission_required("admin")', "def export_0"))
    assert "UNRELATED" not in shown
    assert cost(found) <= 2000
    assert {excerpt.path for excerpt in project.reader.for_change(files, 2000)} == {"admin/export.py"}


def test_built_ins_and_export_lists_are_neither_definitions_nor_callers(project):
    project.commit(
        {
            "a.js": "function stamp() {\n  return Date.now();\n}\n\nmodule.exports = {\n  stamp,\n};\n",
            "b.js": "class Clock {\n  now() {\n    return 1;\n  }\n}\n",
            "a.py": "from typing import cast\n\ndef stamp(a):\n    return cast(int, a)\n",
            "shop/__init__.py": "",
            "shop/typing.py": "def cast(kind, value):\n    pass\n",
        }
    )
    assert [each.role for each in project.around("a.js", "return")] == ["enclosing"]
    assert [each.role for each in project.around("a.py", "return")] == ["enclosing", "imports"]
