import pytest

from lensgate.adapters.code.reader import CodeReader
from lensgate.adapters.git import snapshot
from lensgate.domain.calls import estimate_tokens
from lensgate.domain.surrounding_code import excerpt_cost
from lensgate.domain.voting.lookups import Lookup

SHOP = {
    "shop/cart.py": """
        LIMIT = 10

        class Cart:
            def __init__(self):
                self.coupon = None

            def total(self):
                return "CART"

        class Order:
            def total(self):
                return "ORDER"
    """,
    "shop/pay.py": "def pay(cart):\n" + "    step()\n" * 20 + "    return cart.total()\n",
    "far/away.py": "def report(order):\n    return order.total()\n",
    "shop/test_cart.py": "def test_it():\n    assert Cart().total()\n",
    "shop/README.md": "Call total to add up.\n",
    "net/conn.go": "type Conn struct {\n\tDeadline int\n}\n\nfunc (c *Conn) total() int {\n\treturn 7\n}\n",
    "bin/deploy.sh": "roll_out() {\n  echo SHELL\n}\nroll_out\n",
    "db/schema.sql": "CREATE TABLE invoices (\n  amount INT\n);\n",
    "lib/max.h": "#define BIGGER(a, b) \\\n  ((a) > (b))\n",
    "lib/peer.h": "struct peer;\nint greet(struct peer *to);\nstruct peer {\n  struct peer *next;\n};\n",
    "Shape.java": "class Shape {\n  Shape() {}\n}\nclass Box extends Shape {\n  Shape inner;\n}\n",
    "lib/user.rb": "class User\n  attr_reader :email\n\n  def admin?\n    RUBY\n  end\nend\n",
}


def ask(project, kind, query, near="shop/cart.py", budget=4000):
    return project.reader.look_up([Lookup(kind=kind, query=query)], near, budget)[0]


def text(result):
    return "\n".join(each.text for each in result.excerpts)


def test_a_definition_is_found_however_its_name_is_written(project):
    project.commit(SHOP)
    for query, expected in {
        "Cart.total": '    def total(self):\n        return "CART"',
        "shop::Order::total()": '    def total(self):\n        return "ORDER"',
        "(*Conn).total": "func (c *Conn) total() int {\n\treturn 7\n}",
        "User#admin?": "  def admin?\n    RUBY\n  end",
        "`LIMIT`": "LIMIT = 10",
        "Cart.coupon": "        self.coupon = None",
        "self.coupon": "        self.coupon = None",
        "Deadline": "\tDeadline int",
        "struct peer": "struct peer {\n  struct peer *next;\n};",
        "Shape": "class Shape {\n  Shape() {}\n}",
        "email": "  attr_reader :email",
        "BIGGER": "#define BIGGER(a, b) \\\n  ((a) > (b))",
        "function roll_out": "roll_out() {\n  echo SHELL\n}",
        "invoices": "CREATE TABLE invoices (\n  amount INT\n);",
    }.items():
        result = ask(project, "definition", query)
        assert (text(result), result.cut, result.note) == (expected, False, ""), query
    inherited = ask(project, "definition", "Basket.total")
    assert [each.name for each in inherited.excerpts] == ["Cart.total", "Order.total", "total"]
    assert "None was found in `Basket`" in inherited.note
    assert "No definition of `step`" in ask(project, "definition", "step").note


def test_uses_have_their_header_and_come_nearest_first_with_tests_and_documents_last(project):
    result = ask(project.commit(SHOP), "uses", "total")
    paths = ["shop/pay.py", "shop/pay.py", "far/away.py", "shop/test_cart.py", "shop/README.md"]
    assert [each.path for each in result.excerpts] == paths
    assert result.excerpts[0].text == "def pay(cart):"
    assert not result.cut


def test_lines_are_served_for_any_usual_way_to_name_them(project):
    project.commit(SHOP | {"far/cart.py": "x = 1\n"})
    for query, expected in {
        "shop/pay.py:2-4": (2, 4),
        "./shop/pay.py#L4-L2": (2, 4),
        "pay.py:20-900": (20, 22),
        "pay.py:20-": (20, 22),
        "pay.py:0-1": (1, 1),
        "pay.py:3": (1, 13),
        "shop/pay.py": (1, 22),
    }.items():
        result = ask(project, "lines", query)
        assert ([(each.start, each.end) for each in result.excerpts], result.cut) == ([expected], False), query
    assert "shop/cart.py, far/cart.py" in ask(project, "lines", "cart.py:1-2").note
    assert ask(project, "lines", "pay.py:50-60").note == "The file has 22 lines."
    assert "shop/pay.py" in ask(project, "lines", "wrong/pay.py").note


def test_a_bad_query_gets_a_note(project):
    project.commit(SHOP)
    for kind in ("definition", "uses", "search", "lines"):
        for query in ("", " ", "a\nb", "\0", "(((*", "x" * 5000, "../../outside", "a:" + "9" * 5000, "--help", "é"):
            result = ask(project, kind, query)
            assert (result.excerpts, bool(result.note)) == ((), True), (kind, query[:20])
    assert CodeReader(None, ()).look_up([Lookup(kind="search", query="x")], "a.py", 100)[0].cut


@pytest.mark.parametrize("budget", [300, 1000, 3000])
def test_results_share_the_budget_and_say_what_they_leave_out(project, budget):
    calls = {f"m{n:02}.py": f"def f{n}():\n    return popular({n})\n" for n in range(60)}
    project.commit(calls | {"big.py": "def big():\n" + "    work = work + 1\n" * 900, "one.py": "ONE = 1\n"})
    asked = [Lookup(kind=k, query=q) for k, q in [("definition", "big"), ("uses", "popular"), ("definition", "ONE")]]
    big, uses, one = results = project.reader.look_up(asked, "one.py", budget)
    assert 0.85 * budget < sum(excerpt_cost(each.excerpts) + estimate_tokens(each.note) for each in results) <= budget
    assert (big.cut, uses.cut, one.cut, text(one)) == (True, True, False, "ONE = 1")
    assert big.note == f"Not shown: big.py:{big.excerpts[0].end + 1}-901."
    assert uses.note.startswith(f"Not shown: {60 - len(uses.excerpts)} matching lines in m{len(uses.excerpts):02}.py")
    assert results == CodeReader(project.revision, ()).look_up(asked, "one.py", budget)


def test_no_result_depends_on_a_secret(project):
    queries = ["ghp_a", "ghp_b", "a1B2", 'KEY = "ghp_a', "KEY", "token", "MASKED", "ghp_" + "a1B2c3" * 6, "conf0.py"]
    asked = [Lookup(kind=kind, query=q) for kind in ("definition", "uses", "search", "lines") for q in queries]
    seen = []
    for secret in ("a1B2c3" * 6, "b9token8MASKED7" + "z1Y" * 7):
        project.commit({f"conf{n}.py": f'KEY = "ghp_{secret}"\n' for n in range(70)})
        seen.append(project.reader.look_up(asked, "conf0.py", 20_000))
    assert seen[0] == seen[1]
    assert 'KEY = "[MASKED:' in text(seen[0][-1])


def test_only_tracked_text_that_is_not_excluded_is_served(project):
    project.write({"hidden/a.py": "needle = 1\n"})
    (project.repo.path / "link.py").symlink_to("hidden/a.py")
    (project.repo.path / "folder").symlink_to("hidden")
    (project.repo.path / "image.png").write_bytes(b"\x89PNG\0needle")
    (project.repo.path / "wide.cs").write_bytes("int needle;\n".encode("utf-16"))
    project.commit({"ok.py": "needle = 2\n"}, exclude=["hidden/**"])
    project.write({"untracked.py": "needle = 3\n"})
    assert [each.path for each in ask(project, "search", "needle", near="ok.py").excerpts] == ["ok.py", "wide.cs"]
    for path in ("hidden/a.py", "a.py", "link.py", "folder/a.py", "image.png", "untracked.py", ".git/config"):
        assert ask(project, "lines", path).excerpts == ()


def test_uncommitted_edits_are_searched(project):
    project.commit({"a.py": "old_name = 1\n"}).edit({"a.py": "new_name = 1\n"})
    assert (text(ask(project, "search", "_name")), text(ask(project, "uses", "old_name"))) == ("new_name = 1", "")


def test_what_is_too_large_to_search_or_show_cuts_the_result(project, monkeypatch):
    monkeypatch.setattr(snapshot, "MAX_FILE_BYTES", 2000)
    project.commit({"huge.py": "x = 1\n" * 400, "dump.unknown": "row\n" * 600, "min.js": "needle;" * 200})
    result = ask(project, "search", "needle")
    assert (result.excerpts, result.cut) == ((), True)
    assert result.note == "Not shown: 1 matching line in min.js. Too large to search: 2 files: huge.py, dump.unknown."
    assert ask(project, "lines", "min.js").cut
