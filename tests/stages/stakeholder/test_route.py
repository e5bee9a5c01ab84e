import pytest

from lensgate.domain.change import FileChange, Hunk
from lensgate.domain.errors import UsageError
from lensgate.domain.stakeholder.lens import LensPolicy, MandatoryRule
from lensgate.stages.stakeholder.route import LensChoice, route
from tests.support.stakeholder import ENTERPRISE, EXPORT, INSIDER, added, change, config, lens

PLAIN = added("app/views.py", "pass")


def routed(the_change, settings=None, **choice):
    settings = settings or config()
    return route(LensChoice(**choice), the_change, settings.stakeholder_lenses, settings.lens_policy)


def names(selections):
    return [selection.lens.lens for selection in selections]


def test_a_trigger_alone_selects_nothing():
    result = routed(change(), config(mandatory=False))
    assert (result.selected, result.recommended, result.bypass) == ((), (), None)


@pytest.mark.parametrize(
    "file",
    [
        added("admin/x.py", "one line"),
        added("a/admin/.hidden/x.py", "x"),
        added("admin/x.py", kind="deleted"),
        added("open/x.py", kind="renamed", old_path="admin/x.py"),
        added("admin/x.py", kind="renamed", old_path="open/x.py"),
        added("admin/uv.lock", content="excluded"),
        added("admin/logo.png", content="binary"),
    ],
)
def test_a_mandatory_rule_selects_its_lens_with_no_flag(file):
    [selection] = routed(change(file)).selected
    assert (selection.lens.lens, selection.mandatory, selection.mandated_files) == (INSIDER, True, (file.path,))


def test_a_similar_folder_does_not_match():
    assert not routed(change(added("administration/x.py", "x"))).selected


def test_a_name_and_its_alias_select_one_lens():
    [selection] = routed(change(PLAIN), names=("malicious-insider", INSIDER)).selected
    assert (selection.lens.lens, selection.mandatory) == (INSIDER, False)


@pytest.mark.parametrize(
    ("choice", "message"),
    [
        ({"names": ("insider-abus",)}, "Did you mean `insider-abuse`"),
        ({"names": ("all",)}, "--lenses all"),
        ({"names": (ENTERPRISE,)}, "--lens-draft"),
        ({"names": ("competitor",), "draft": True}, "DEFERRED"),
        ({"bypass_reason": ""}, "needs a reason"),
        ({"bypass_reason": " \u200b\t"}, "needs a reason"),
    ],
)
def test_bad_choices_are_refused(choice, message):
    with pytest.raises(UsageError, match=message):
        routed(change(PLAIN), **choice)


def test_a_lens_is_refused_for_input_that_it_does_not_support():
    settings, plan = config(lens(supported_skills=())), change(added("plan.md", "x"), source="plan")
    with pytest.raises(UsageError, match="does not review plans"):
        routed(plan, settings, names=(INSIDER,))
    assert not routed(plan, settings, group="all").selected


def test_groups_hold_only_ready_lenses():
    assert names(routed(change(PLAIN), group="all", draft=True).selected) == [INSIDER]
    assert not routed(change(added("sso/login.py", "x")), group="recommended", draft=True).recommended


@pytest.mark.parametrize(
    ("the_change", "surfaces", "reason"),
    [
        (change(added("rbac/x.py", "x")), (), "changed path rbac/x.py"),
        (change(PLAIN, labels=("Privileged-Surface",)), (), "label privileged-surface"),
        (change(added("x.py", "# @surface:privileged")), (), "marker @surface:privileged in x.py"),
        (change(PLAIN), ("privileged-surface",), "--surface privileged-surface"),
    ],
)
def test_each_kind_of_trigger_recommends(the_change, surfaces, reason):
    [selection] = routed(the_change, group="recommended", surfaces=surfaces).recommended
    assert selection.reasons == (reason,)


def test_a_marker_counts_only_on_an_added_line():
    hunk = Hunk(old_start=1, new_start=1, rows=("-# @surface:privileged", " # @surface:privileged"))
    assert not routed(change(FileChange(path="x.py", hunks=(hunk,))), group="recommended").recommended


def test_a_mandatory_lens_awaits_no_confirmation():
    result = routed(change(), group="recommended")
    assert (names(result.selected), result.recommended) == ([INSIDER], ())


def test_a_bypass_is_recorded_and_leaves_a_named_lens_optional():
    result = routed(change(), bypass_reason=" outage ", names=(INSIDER,))
    assert result.bypass.model_dump() == {"reason": "outage", "lenses": (INSIDER,), "rules": ("admin",)}
    assert [(each.mandatory, each.triggering_files) for each in result.selected] == [(False, (EXPORT,))]


def test_mandating_a_draft_is_an_error_even_where_the_rule_does_not_match():
    policy = LensPolicy(mandatory_lenses={"sso": MandatoryRule(surface_globs=("sso/**",), lenses=(ENTERPRISE,))})
    with pytest.raises(UsageError, match="not a READY lens"):
        routed(change(PLAIN), config(lens_policy=policy))


def test_a_change_with_nothing_to_read_gets_no_optional_lens():
    assert not routed(change(added("uv.lock", content="excluded")), names=(INSIDER,)).selected
