import re

import pytest

from lensgate.domain.surrounding_code import excerpt_cost

GAP = "\n" * 9


def shown(project, before, after, budget=3000):
    files = project.commit(before).edit(after)
    excerpts = project.reader.uses_of_changed(files, budget)
    assert excerpt_cost(excerpts) <= budget
    return "\n".join(each.text for each in excerpts)


SWAPS = {
    "py": ("def transfer(ARGS):\n    return 1\n", "from bank import transfer\n\ndef pay():\n    transfer(N, 0)\n"),
    "ts": (
        "export function transfer(ARGS) {\n  return 1;\n}\n",
        'import { transfer } from "./bank";\n\nconst pay = () => transfer(N, 0);\n',
    ),
    "go": ("package a\n\nfunc transfer(ARGS int) {\n}\n", "package a\n\nfunc payN() {\n\ttransfer(N, 0)\n}\n"),
    "rb": ("class Bank\n  def transfer(ARGS)\n    1\n  end\nend\n", "def pay(it)\n  it.transfer(N, 0)\nend\n"),
    "php": ("<?php\nfunction transfer(ARGS) {\n}\n", "<?php\nfunction payN() {\n  transfer(N, 0);\n}\n"),
    "kt": ("fun transfer(ARGS) {\n}\n", "fun payN() {\n  transfer(N, 0)\n}\n"),
    "cs": ("class B {\n  void transfer(ARGS) {\n  }\n}\n", "class PN {\n  void Pay() => bank.transfer(N, 0);\n}\n"),
    "c": ("int transfer(ARGS)\n{\n  return 1;\n}\n", "void payN(void)\n{\n  transfer(N, 0);\n}\n"),
}


@pytest.mark.parametrize("ending", SWAPS)
def test_all_eleven_callers_are_shown_when_two_parameters_are_swapped(project, ending):
    definition, caller = SWAPS[ending]
    callers = {f"pay{n}.{ending}": caller.replace("N", str(n)) for n in range(11)}
    form = {"php": "$%s", "kt": "%s: Int", "cs": "int %s", "c": "int %s"}.get(ending, "%s")
    orders = (f"{form}, {form}" % pair for pair in (("source", "sink"), ("sink", "source")))
    old, new = ({f"bank.{ending}": definition.replace("ARGS", args)} for args in orders)
    text = shown(project, callers | old, new, budget=300)
    assert [n for n in range(11) if f"transfer({n}, 0)" in text] == list(range(11))


@pytest.mark.parametrize(
    ("ending", "definition", "caller"),
    [
        ("py", "class UserStore:\n    def update(self, ARGS):\n        pass\n", "user_store.update(N, 0)\n"),
        ("rb", "class Order\n  def save(ARGS)\n    1\n  end\nend\n", "order.save(N, 0)\n"),
        ("ts", "export class UserStore {\n  send(ARGS) {\n  }\n}\n", "this.userStore.send(N, 0);\n"),
    ],
    ids=["py", "rb", "ts"],
)
def test_a_common_method_is_followed_to_instances_named_after_its_class(project, ending, definition, caller):
    callers = {f"c{n}.{ending}": caller.replace("N", str(n)) for n in range(11)}
    callers[f"other.{ending}"] = re.sub(r"\w+(?=\.\w+\()", "options", caller).replace("N", "99")
    old, new = ({f"kinds.{ending}": definition.replace("ARGS", args)} for args in ("a, b", "b, a"))
    assert sorted(map(int, re.findall(r"\((\d+), 0\)", shown(project, callers | old, new)))) == list(range(11))


FROM_PACKAGE = {"pay.py": "from bank import transfer, other\n\n\ntransfer(1)\n\n\nother(2)\n"}
FROM_BARREL = {"pay.ts": 'import { transfer, other } from "./bank";\n\n\ntransfer(1);\n\n\nother(2);\n'}
FROM_CRATE = {"src/pay.rs": "use crate::bank::{transfer, other};\n\nfn pay() {\n    transfer(1);\n    other(2);\n}\n"}
REQUIRED = {"pay.js": 'const { transfer, other } = require("./bank");\n\n\ntransfer(1);\n\n\nother(2);\n'}
DEFAULT = {"pay.js": 'import move from "./bank";\n\n\nmove(1);\n'}
CONSTANT = {"pay.php": "<?php\nother(2);\n\n\ntransfer(1) * LIMIT;\n"}
EXPORTS = {
    "dropped from a package": (FROM_PACKAGE, "bank/__init__.py", "from .a import transfer, other", "transfer, ", ""),
    "from another module": (FROM_PACKAGE, "bank/__init__.py", "from .a import transfer\nother = 1", ".a", ".b"),
    "dropped from a barrel": (FROM_BARREL, "bank/index.ts", 'export { transfer, other } from "./a";', "transfer, ", ""),
    "dropped from a list": (FROM_BARREL, "bank.ts", "export {\n  a as transfer,\n  other,\n};", "a as transfer,", ""),
    "dropped from an object": (REQUIRED, "bank.js", "module.exports = { transfer, other: b };", "transfer, ", ""),
    "made private": (FROM_CRATE, "src/bank/mod.rs", "pub use a::transfer;\npub use b::other;", "pub use a", "use a"),
    "default function": (DEFAULT, "bank.js", "export default function (a, b) {\n}", "a, b", "b, a"),
    "default arrow": (DEFAULT, "bank.js", "export default (\n  a,\n  b,\n) => 1;", "  b,", "  b,\n  c,"),
    "PHP constant": (CONSTANT, "bank.php", "<?php\ndefine('LIMIT', 3);", "3", "'3'"),
}


@pytest.mark.parametrize(("users", "path", "text", "old", "new"), EXPORTS.values(), ids=EXPORTS)
def test_an_altered_export_shows_its_uses_and_no_others(project, users, path, text, old, new):
    uses = shown(project, users | {path: text}, {path: text.replace(old, new)})
    assert ("(1)" in uses, "(2)" in uses) == (True, False)


@pytest.mark.parametrize(
    ("users", "path", "old", "new"),
    [
        (FROM_PACKAGE, "bank/__init__.py", "from .a import transfer, b", "from .a import b\nfrom .a import transfer"),
        ({"clock.py": "def wait(clock):\n    clock.sleep(1)\n"}, "bank/__init__.py", "from time import sleep", "A = 1"),
        (FROM_BARREL, "bank.ts", "export {\n  /** a, transfer, b */\n  other,\n};", "export {\n  other,\n};"),
        (FROM_BARREL, "bank.ts", "export { transfer$, other };", "export { other };"),
    ],
    ids=["moved", "imported by nobody", "a comment", "another name"],
)
def test_an_edit_to_exports_that_breaks_no_use_shows_none(project, users, path, old, new):
    assert not shown(project, users | {path: old}, {path: new})


def test_many_altered_exports_do_not_crowd_out_a_signature(project):
    barrel = "export { " + ", ".join(f"name{n}" for n in range(45)) + ' } from "./names";\n'
    before = FROM_BARREL | {"all.ts": barrel, "bank.ts": "export function transfer(a) {\n}\n"}
    after = {"all.ts": 'export * from "./names";\n', "bank.ts": "export function transfer(a, b) {\n}\n"}
    assert "transfer(1)" in shown(project, before, after)


def test_instances_of_other_classes_do_not_crowd_out_a_caller(project):
    library = "import requests\n\nsession = requests.Session()\nsession.get('theirs')\n"
    files = {f"a{n}.py": library for n in range(45)} | {f"b{n}.py": "session.get('unknown')\n" for n in range(70)}
    files["z.py"] = "from kinds import Session\n\nsession = Session()\nsession.get('ours')\n"
    old, new = ({"kinds.py": f"class Session:\n    def get(self, {args}):\n        pass\n"} for args in "ab")
    uses = shown(project, files | old, new)
    assert [uses.count(word) for word in ("ours", "theirs", "unknown")] == [1, 0, 15]


LIBRARY = """\
TIMEOUT = 30

def vanish():
    pass

def tweak():
    return 1

def stays():
    pass

class Account:
    def __init__(self, owner):
        self.nickname = owner

    def get(self, key):
        pass
"""
USERS = {
    "lib.py": LIBRARY,
    "user.py": GAP.join(
        [
            "import lib\nfrom lib import Account, vanish",
            "wait(lib.TIMEOUT)",
            "vanish()",
            "lib.tweak()",
            "lib.stays()",
            "account = Account(\n    'me',\n)",
            "print(account.nickname)",
            "account.get(1)",
            "options.get(2)",
            "class Child(Account):\n    def get(self, mine):\n        pass\n",
        ]
    ),
    "stranger.py": "def vanish():\n    pass\n\nvanish('own')\n",
}
MARKS = [
    "TIMEOUT",
    "import Account",
    "vanish()",
    "tweak",
    "stays",
    "'me'",
    "nickname",
    "get(1)",
    "get(2)",
    "mine",
    "own",
]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("30", "30_000", ["TIMEOUT"]),
        ("def vanish():\n    pass\n", "", ["import Account", "vanish()"]),
        ("return 1", "return 2", ["tweak"]),
        ("self, owner", "self, bank, owner", ["'me'"]),
        ("self.nickname", "self.alias", ["'me'", "nickname"]),
        ("self, key", "self, *, key", ["get(1)", "mine"]),
        ("TIMEOUT", "# Seconds.\nTIMEOUT", []),
        ("def stays", "def fresh():\n    pass\n\ndef stays", []),
    ],
)
def test_the_uses_of_what_changed_are_shown_and_no_others(project, old, new, expected):
    text = shown(project, USERS, {"lib.py": LIBRARY.replace(old, new)})
    assert [mark for mark in MARKS if mark in text] == expected


def test_a_changed_body_gets_nothing_until_a_changed_signature_is_served(project):
    calls = {f"c{n}.py": f"import lib\n\nlib.stays({n})\n{GAP}lib.tweak()\n" for n in range(9)}
    edited = LIBRARY.replace("return 1", "return 2").replace("stays()", "stays(x)")
    text = shown(project, calls | {"lib.py": LIBRARY}, {"lib.py": edited}, budget=110)
    assert (text.count("stays"), text.count("tweak")) == (8, 0)


def test_a_deleted_module_shows_who_still_imports_and_calls_it(project):
    text = shown(project, USERS, {"lib.py": None})
    assert {"import lib", "vanish()", "lib.stays()"} <= set(text.split("\n"))


def test_a_removed_field_shows_who_reads_it(project):
    struct = "package a\n\ntype Conn struct {\n\tDeadline int\n\tPort int\n}\n"
    before = {"conn.go": struct, "use.go": "package a\n\nfunc f(c *T) int {\n\treturn c.Deadline\n}\n"}
    assert "c.Deadline" in shown(project, before, {"conn.go": struct.replace("\tDeadline int\n", "")})


def test_a_new_annotation_shows_only_a_few_uses(project):
    calls = {f"c{n}.py": f"import lib\n\nlib.stays({n})\n" for n in range(9)}
    edited = LIBRARY.replace("def stays", "@deprecated\ndef stays")
    assert shown(project, calls | {"lib.py": LIBRARY}, {"lib.py": edited}).count("stays") == 5
