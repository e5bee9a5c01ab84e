"""A plan changes no file, and has no revision of its own."""

import pytest

from lensgate.stages.stakeholder.route import LensChoice, route
from tests.support.stakeholder import INSIDER, added, change, config

ROLES = "privileged_role_model"


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("We add `app/admin/export.py`.", "app/admin/export.py"),
        ("Edit ./app/admin/export.py:12, then ship.", "app/admin/export.py"),
        ("See [it](app/admin/export.py#L3) and **app/admin/export.py**.", "app/admin/export.py"),
        (r"In app\admin\bulk\_export.py.", "app/admin/bulk_export.py"),
        ("All of it goes in app/admin.", "app/admin"),
        ("A new admin/ folder.", "admin"),
        ("An admin reads app/administration/help.py, and https://example.invalid/admin/x. Yes / no...", None),
    ],
)
def test_the_paths_that_a_plan_names_recommend_lenses(line, named):
    def reasons(source):
        settings, document = config(), change(added("plan.md", line), source=source)
        routed = route(LensChoice(group="recommended"), document, settings.stakeholder_lenses, settings.lens_policy)
        assert not routed.selected
        return [each.reasons for each in routed.recommended if each.lens.lens == INSIDER]

    assert reasons("plan") == ([(f"the plan names {named}",)] if named else [])
    assert reasons("diff") == []


async def test_context_is_read_from_the_tracked_files(repo, reviewer):
    roles = 'class Role(Enum):\n    ADMIN = "admin"\n    SUPPORT = "support"\n'
    repo.commit({"docs/roles.md": "Admins do all.", "app/roles.py": roles})
    repo.write({"docs/roles.md": "Support reads one customer.", "notes.md": "Untracked, so private."})
    repo.write({"plan.md": "Add app/admin/export.py.", "x.diff": "--- a/x.py\n+++ b/x.py\n@@ -1 +1 @@\n-a\n+b\n"})

    async def context(path, **options):
        job = await reviewer.job(profiles=[], context={ROLES: path}, **options)
        return [(item.provenance, item.text) for item in job.stakeholder.context], "is absent" in str(job.notices)

    plan = {"plan": repo.path / "plan.md", "lenses": "recommended"}
    diff = {"diff": repo.path / "x.diff", "lens": [INSIDER]}
    tracked = [("checked_in_artifact", "Support reads one customer.")], False
    assert await context("docs/roles.md", **plan) == await context("docs/roles.md", **diff) == tracked
    assert await context("notes.md", **plan) == ([("code_inferred", roles.rstrip())], True)
    assert await context("notes.md", **diff) == ([], True)
