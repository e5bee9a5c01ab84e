import io

import pytest

from lensgate.adapters.change import read_change
from lensgate.adapters.code.reader import CodeReader
from lensgate.adapters.git.repository import Repository
from lensgate.adapters.locate import ChangeSpec, locate
from lensgate.cli.asking import TerminalAsker
from lensgate.commands.dry_run import preview_lenses
from lensgate.domain.errors import UsageError
from lensgate.domain.stakeholder.context import has_substance
from lensgate.domain.stakeholder.lens import Artifact, ProductContext
from lensgate.stages.stakeholder.plan import models_needed
from lensgate.stages.stakeholder.route import LensChoice
from tests.support.scripted import ScriptedProvider
from tests.support.stakeholder import (
    ENTERPRISE,
    EXPORT,
    INSIDER,
    NO_CODE,
    added,
    change,
    config,
    job_for,
    panel,
    route_and_plan,
)

ROLES = "privileged_role_model"
ENUM = 'class Role(Enum):\n    ADMIN = "admin"\n    SUPPORT = "support"\n'


class Person:
    def __init__(self, agrees=True, **answers):
        self.agrees, self.answers, self.confirmations, self.questions = agrees, answers, 0, []

    async def confirm(self, recommended):
        self.confirmations += 1
        return self.agrees

    async def answer(self, questions, objection):
        self.questions += [question.item for question in questions]
        return self.answers


async def planned(settings=None, asker=None, the_change=None, code=NO_CODE, **choice):
    return await route_and_plan(LensChoice(**choice), the_change or change(), settings or config(), code, asker)


def committed(repo, before, after):
    base = repo.commit(before)
    repo.commit({EXPORT: "def export_all():\n    return everyone()\n"} | after)
    found, _ = read_change(locate(ChangeSpec(base=base, head="HEAD"), Repository.find(repo.path)), ())
    return {"the_change": found, "code": CodeReader(found.revision, ())}


async def test_with_no_lens_there_is_no_plan_and_no_question():
    person = Person()
    assert await planned(config(mandatory=False, context={}), person) == (None, [])
    assert (person.confirmations, person.questions) == (0, [])


async def test_a_bypass_that_bypasses_nothing_says_so():
    plan, [notice] = await planned(config(mandatory=False), bypass_reason="outage")
    assert plan is None
    assert "bypassed nothing" in notice


@pytest.mark.parametrize(
    ("person", "yes", "runs", "notice"),
    [
        (Person(), False, True, ""),
        (Person(agrees=False), False, False, "declined"),
        (Person(agrees=False), True, True, "--yes"),
        (None, False, True, "nobody to ask"),
    ],
)
async def test_recommended_lenses_are_confirmed_once(person, yes, runs, notice):
    plan, notices = await planned(config(mandatory=False), person, group="recommended", yes=yes)
    assert bool(plan) is runs
    assert notice in "".join(notices)
    assert person is None or person.confirmations == (not yes)


async def test_a_mistyped_surface_or_context_key_is_not_silent():
    _, notices = await planned(group="recommended", surfaces=("privileged",))
    assert "Did you mean `privileged-surface`" in notices[-1]
    with pytest.raises(UsageError, match="Did you mean `deployment_model`"):
        await planned(config(mandatory=False), context={"deployment": "SaaS"})


async def test_three_questions_at_most_in_order_of_need():
    person = Person(deployment_model="SaaS", privileged_role_model="TBD")
    names = (ENTERPRISE, "incentive-abuse", "regulatory-defensibility")
    plan, _ = await planned(config(context={}), person, names=names, draft=True)
    assert person.questions == ["deployment_model", ROLES, "data_classification"]
    assert (plan.questions_asked, [each.item for each in plan.questions]) == (3, person.questions[1:])
    assert [each.missing for each in plan.selections[:2]] == [(ROLES,), ("target_customer",)]


async def test_with_nobody_to_ask_the_questions_are_kept_for_the_report():
    plan, _ = await planned(config(context={"deployment_model": "SaaS"}))
    [question] = plan.questions
    assert (question.item, question.lenses, plan.questions_asked) == (ROLES, (INSIDER,), 0)
    assert "product-context.yaml" in question.how


@pytest.mark.parametrize(
    "text",
    ["", " \n", "TODO", "tbd.", "# Roles\n\nTODO: write this", "Roles\n=====\n", "<!-- list\nroles -->", "…", "<roles>",
     "Privileged role model", "- [ ] To be written", "Lorem ipsum dolor"],
)  # fmt: skip
def test_placeholders_say_nothing(text):
    assert not has_substance(ROLES, text)


@pytest.mark.parametrize(
    "text", ["SaaS", "none", "todo lists for teams", "# Roles\nTODO: more\n| admin | all |", "社内"]
)
def test_short_answers_count(text):
    assert has_substance(ROLES, text)


async def test_each_item_records_where_it_came_from():
    product = ProductContext(
        fields={"deployment_model": "on premises"}, artifacts={ROLES: Artifact(path="roles.md", text="Admins do all.")}
    )
    plan, _ = await planned(config(product_context=product), context={"deployment_model": "SaaS"})
    assert [(each.provenance, each.text) for each in plan.context] == [
        ("explicit_context", "SaaS"),
        ("checked_in_artifact", "Admins do all."),
    ]


async def test_a_typed_file_name_stands_for_its_content_and_never_for_itself(repo):
    (repo.path.parent / "outside.md").write_text("Admins do all.")
    where = committed(repo, {"docs/roles.md": "Admins do all."}, {})
    for name, texts in [("docs/roles.md", ["Admins do all."]), ("docs/absent.md", []), ("../outside.md", [])]:
        plan, notices = await planned(config(context={}), context={ROLES: name}, **where)
        assert ([each.text for each in plan.context], len(notices)) == (texts, 1 - len(texts))


@pytest.mark.parametrize(
    ("answer", "path"),
    [
        ("ROLES", "ROLES"),
        ("docs/staff roles.md", "docs/staff roles.md"),
        ("docs/staff\\ roles.md", "docs/staff roles.md"),
        ("'./docs/staff roles.md'", "docs/staff roles.md"),
        ("docs\\staff roles.md", "docs/staff roles.md"),
        ("path: ROLES", "ROLES"),
        ("{path: docs/staff roles.md}", "docs/staff roles.md"),
        ('privileged_role_model: {path: "ROLES"}', "ROLES"),
    ],
)
async def test_a_path_is_read_however_it_is_typed(repo, answer, path):
    where = committed(repo, {path: "Admins do all."}, {})
    plan, notices = await planned(config(context={}), Person(**{ROLES: answer}), **where)
    assert ([(each.path, each.text) for each in plan.context], notices) == ([(path, "Admins do all.")], [])


@pytest.mark.parametrize("answer", ["roles", "docs.roles,md", "docs/ roles.md", "see docs/roles.md", "{path: role}"])
async def test_a_mistyped_path_is_missing_and_never_text(repo, answer):
    where = committed(repo, {"docs/roles.md": "Admins do all."}, {})
    plan, [notice] = await planned(config(context={}), Person(**{ROLES: answer}), **where)
    assert (plan.context, ROLES in plan.selections[0].missing) == ((), True)
    assert "is absent" in notice
    assert "from the repository's root" in notice


@pytest.mark.parametrize(
    "answer", ["Admins only", "admin/support may read", "Staff sign in through example.com", "管理者のみ"]
)
async def test_a_sentence_is_text(answer):
    plan, notices = await planned(config(context={}), Person(**{ROLES: answer}))
    assert ([(each.path, each.text) for each in plan.context], notices) == ([(None, answer)], [])


@pytest.mark.parametrize(
    ("before", "after", "inferred"),
    [
        ({"auth.py": f"import enum\n{ENUM}\nother = 1\n"}, {}, ENUM.rstrip()),
        ({"auth.ts": 'export type Role = "admin" | "viewer";\n'}, {}, 'export type Role = "admin" | "viewer";'),
        ({"roles.py": "ROLES = []  # admin, support\n", "b.py": "class UserRole:\n    admin = 1\n"}, {}, None),
        ({"views.py": "from auth import Role, admin, support\n", "tests/auth.py": ENUM}, {}, None),
        ({"vendor/auth.py": ENUM}, {}, None),
        ({}, {"auth.py": ENUM}, None),
    ],
)
async def test_only_a_real_definition_from_before_the_change_is_inferred(repo, before, after, inferred):
    plan, _ = await planned(config(context={}), **committed(repo, before, after))
    assert [(each.provenance, each.text) for each in plan.context] == [("code_inferred", inferred)] * bool(inferred)
    assert (ROLES in plan.selections[0].missing) is not bool(inferred)


async def test_the_lens_is_shown_inferred_roles_as_inferred_and_the_audit_helper(repo):
    before = {
        "app/auth.py": f"import enum\n{ENUM}",
        "app/audit.py": "def record_audit(actor):\n    store(actor)\n",
        "app/admin/users.py": "from app.audit import record_audit\n\ndef ban(actor):\n    record_audit(actor)\n",
    }
    where, model = committed(repo, before, {}), ScriptedProvider()
    await panel(await job_for(settings=config(context={"deployment_model": "SaaS"}), **where), model)
    [request] = model.seen("lens_findings")
    assert "app/auth.py (privileged_role_model: INFERRED" in request.user
    assert "2   class Role(Enum):" in request.user
    assert "def record_audit(actor):" in request.user


async def test_only_the_models_that_can_be_called_are_needed():
    settings = config(models={"default": "a/lens", "safety": "a/safety", "synthesis": "a/synthesis"})
    one, _ = await planned(settings)
    two, _ = await planned(settings, names=(ENTERPRISE,), draft=True)
    other, _ = await planned(settings, the_change=change(added("x.py", "x")), names=(ENTERPRISE,), draft=True)
    assert models_needed(one, settings) == {"a/lens", "a/safety"}
    assert models_needed(two, settings) == {"a/lens", "a/safety", "a/synthesis"}
    assert models_needed(other, settings) == {"a/lens"}


async def test_a_dry_run_plans_the_very_calls_and_writes_nothing(home):
    job = await job_for(names=("incentive-abuse",), draft=True)
    [call] = preview_lenses(job, NO_CODE)[0].calls
    assert not home.exists()
    _, _, records = await panel(job, ScriptedProvider())
    assert (records[0].name, records[0].key) == (call.name, call.request.key(call.endpoint))


@pytest.mark.parametrize(("last", "missing"), [("docs/roles.md\n", ()), ("\n", (ROLES,)), ("", (ROLES,))])
async def test_an_answer_that_does_not_count_is_asked_for_again(repo, monkeypatch, capsys, last, missing):
    reviewed = committed(repo, {"docs/roles.md": "Support may read one customer.\n"}, {})
    monkeypatch.setattr("sys.stdin", io.StringIO(f"docs/rols.md\nTODO: write this\n{last}"))
    plan, _ = await planned(config(context={"deployment_model": "SaaS"}), TerminalAsker(), **reviewed)
    said = capsys.readouterr().err
    assert ("The file docs/rols.md is absent" in said, said.count("does not count")) == (True, 2)
    assert (plan.selections[0].missing, plan.questions_asked) == (missing, 1)
