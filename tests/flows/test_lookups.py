"""Finders and voters ask for code, and code serves it."""

import asyncio

import pytest

from lensgate.adapters.models.via_anthropic import message_params
from lensgate.stages.voting.look_up import MOST_LOOKUPS
from tests.support.reviews import GUARDED, findings, injection, lens_of, proposal, vote
from tests.support.script import http_error

ROUTES = "from app.db import find\n\n\ndef search(request, db):\n    return find(db, request.args['name'])\n"
NAMES = "def known_name(text):\n    return text in ('ADMIN_ONLY', 'GUEST_ONLY')\n"


def asks(kind, query, **rest):
    return {"lookups": [{"kind": kind, "query": query}], **rest}


def served(seen):
    return seen.user.count("<lookups-")


def once(request, answer):
    return lambda seen: answer if served(seen) else request


@pytest.fixture
def project(repo):
    return injection(repo, base={"app/routes.py": ROUTES, "app/names.py": NAMES})


async def test_a_finder_that_asks_has_not_answered_and_is_asked_again_with_the_code(reviewer, project):
    reviewer.on("findings", once(asks("definition", "known_name", findings=[]), findings(proposal())))

    result = await reviewer.review()

    first, second = reviewer.seen("findings")
    assert ("ADMIN_ONLY" in first.user, "ADMIN_ONLY" in second.user) == (False, True)
    assert result.exit_code == 1
    [looked_at] = result.meta.profiles["security"].lookups
    assert [(each.path, each.text) for each in looked_at.excerpts] == [("app/names.py", "")]


async def test_a_voter_sees_its_own_look_ups_only_and_its_first_verdict_does_not_count(reviewer, project):
    asking = once(asks("search", "ADMIN_ONLY", keep=True, explanation="So far."), vote(False))
    reviewer.on("findings", findings(proposal()))
    reviewer.on("vote", lambda seen: asking(seen) if lens_of(seen) == "impact" else vote(True))

    [finding] = (await reviewer.review()).kept

    assert [lens_of(seen) for seen in reviewer.seen("vote") if "GUEST_ONLY" in seen.user] == ["impact"]
    assert {each.lens: (each.keep, len(each.lookups)) for each in finding.votes} == {
        "reachability": (True, 0),
        "impact": (False, 1),
        "defenses": (True, 0),
    }


@pytest.mark.parametrize(("kind", "gap"), [("findings", "finder-failed"), ("vote", "vote-failed")])
async def test_a_model_that_never_stops_asking_leaves_a_gap(reviewer, project, kind, gap):
    endless = asks("uses", "find", findings=[], keep=False, explanation="Not yet.")
    reviewer.on("findings", findings(proposal())).on(kind, endless)

    result = await reviewer.review()

    assert (result.exit_code, [each.reason for each in result.meta.incomplete]) == (4, [gap])
    may_ask = {served(seen): "lookups" in seen.body["json_schema"]["properties"] for seen in reviewer.seen(kind)}
    assert may_ask == {0: True, 1: True, 2: False}


@pytest.mark.parametrize("limits", [{"lookup_rounds": 0}, {"surrounding_tokens": 0}])
async def test_look_ups_can_be_turned_off(reviewer, project, limits):
    reviewer.on("findings", asks("definition", "known_name"))

    assert (await reviewer.review(limits=limits)).exit_code != 0
    assert not any("ADMIN_ONLY" in seen.user or "`lookups`" in seen.system for seen in reviewer.requests)


async def test_only_tracked_masked_and_included_code_is_served(reviewer, repo, tmp_path):
    secret = "AKIA" + "Q7LM2XV9RT4KP8ZW"
    (tmp_path / "outside.txt").write_text("OUTSIDE\n")
    (repo.path / "link.txt").symlink_to(tmp_path / "outside.txt")
    rules = {".lensgate/config.yaml": "exclude: [private/]\n", ".gitignore": ".env\n"}
    injection(repo, base=rules | {"private/plan.py": "EXCLUDED = 1\n", "keys.py": f"CLOUD_KEY = '{secret}'\n"})
    repo.write({".env": "IGNORED=1\n", "draft.py": "UNTRACKED = 1\n"})
    paths = ("link.txt", "../outside.txt", "private/plan.py", ".env", "draft.py", "keys.py")
    wanted = [{"kind": "lines", "query": f"{path}:1-9"} for path in paths] + [{"kind": "search", "query": secret[:9]}]
    reviewer.on("findings", once({"lookups": wanted}, findings()))

    result = await reviewer.review()

    shown = reviewer.seen("findings")[-1].user
    assert [word for word in ("OUTSIDE", "EXCLUDED", "IGNORED", "UNTRACKED", secret) if word in shown] == []
    assert "CLOUD_KEY" in shown
    assert [each.query for each in result.meta.profiles["security"].lookups if each.excerpts] == ["keys.py:1-9"]


async def test_what_is_left_out_is_said(reviewer, repo):
    injection(repo, base={f"jobs/job_{n}.py": f"RETRY_LIMIT = {n}\n" * 40 for n in range(60)})
    many = [{"kind": "search", "query": "RETRY_LIMIT" + " " * n} for n in range(MOST_LOOKUPS + 1)]
    reviewer.on("findings", once({"lookups": many}, findings()))

    await reviewer.review(limits={"surrounding_tokens": 1000})

    first, second = (seen.user for seen in reviewer.seen("findings"))
    assert "This result is cut" in second
    assert f"Only the first {MOST_LOOKUPS} look-ups" in second
    assert len(second) - len(first) < 4 * (1000 + 1500)


async def test_each_round_is_cached_and_a_retry_asks_only_for_the_round_that_failed(reviewer, project):
    reviewer.on("findings", once(asks("uses", "find"), findings(proposal())))
    reviewer.on("vote", once(asks("uses", "find"), http_error(400)))
    failed = await reviewer.review()

    reviewer.on("vote", vote(True))
    retried = await reviewer.retry(failed.run_id)
    assert (failed.exit_code, retried.exit_code) == (4, 1)
    assert [(seen.kind, served(seen)) for seen in reviewer.requests] == [("vote", 1)] * 3

    reviewer.requests.clear()
    assert ((await reviewer.review()).exit_code, reviewer.requests) == (1, [])


async def test_a_stakeholder_lens_cannot_ask(reviewer, repo):
    injection(repo, base=GUARDED, change={"admin/export.py": "export_all(customers)\n"})

    await reviewer.review()

    [seen] = reviewer.seen("lens_findings")
    assert "lookups" not in seen.system + str(seen.body["json_schema"])


async def test_the_finder_sees_every_caller_of_a_changed_signature_and_may_blame_one(reviewer, repo):
    callers = {
        f"shop/use_{n}.py": f"from pay import refund\n\n\ndef undo():\n    refund(order_{n}, 5)\n" for n in range(11)
    }
    repo.commit({"pay.py": "def refund(order, cents):\n    order.credit(cents)\n", **callers})
    repo.branch()
    repo.commit({"pay.py": "def refund(cents, order):\n    order.credit(cents)\n"}, "Put the amount first")
    swapped = proposal("pay.py", 1, "def refund(cents, order):", "other", "Callers still pass the order first.")
    reviewer.on("findings", findings(swapped | {"also_at": "shop/use_7.py:5"}))

    [finding] = (await reviewer.review()).kept

    [request] = reviewer.seen("findings")
    assert [n for n in range(11) if f"refund(order_{n}, 5)" not in request.user] == []
    assert "Put the amount first" in request.user.partition("<description-")[2].partition("</description-")[0]
    assert (finding.file, finding.line, finding.also_at.path, finding.also_at_line) == ("pay.py", 1, "shop/use_7.py", 5)
    assert all("also at: shop/use_7.py:5" in seen.user for seen in reviewer.seen("vote"))


async def test_a_place_that_the_repository_lacks_is_not_shown(reviewer, project):
    reviewer.on("findings", findings(proposal() | {"also_at": "app/routes.py:900"}))

    [finding] = (await reviewer.review()).kept

    assert (finding.also_at, finding.also_at_line) == (None, None)


async def test_a_commit_message_is_masked(reviewer, project):
    secret = "AKIA" + "Q7LM2XV9RT4KP8ZW"
    project.commit({"app/more.py": "x = 1\n"}, f"Rotate {secret} at last")

    await reviewer.review()

    [request] = reviewer.seen("findings")
    assert ("at last" in request.user, secret in request.user) == (True, False)


async def test_siblings_share_a_marked_prefix_and_wait_for_one_to_fill_the_cache(reviewer, project):
    running, most = [], []

    async def slowly(seen):
        running.append(seen)
        await asyncio.sleep(0.05)
        most.append(len(running))
        running.remove(seen)

    sent = as_sent_to_anthropic(reviewer)
    reviewer.on("findings", lambda seen: findings(proposal()) if "CWE-89" in seen.user else None).on("vote", slowly)

    await reviewer.review(profiles=["security", "bugs"])

    assert most == [1, 2, 1]
    for kind, count, markers in (("findings", 2, 1), ("vote", 3, 3)):
        requests = [params for name, params in sent if name == kind]
        assert len({str(each["messages"]) for each in requests}) == count
        assert {len(breakpoints(each)) for each in requests} == {markers}
        assert len({marked_prefix(each) for each in requests}) == 1


async def test_findings_in_one_function_share_marked_prefixes_up_to_their_claims(reviewer, project):
    sent = as_sent_to_anthropic(reviewer)
    reviewer.on("findings", findings(proposal(), proposal(category="CWE-200", summary="Every column is returned.")))

    await reviewer.review()

    votes = [params for name, params in sent if name == "vote"]
    assert [len(breakpoints(each)) for each in votes] == [3] * 6
    assert [len({marked_prefix(each, which) for each in votes}) for which in range(3)] == [1, 1, 2]


def as_sent_to_anthropic(reviewer):
    sent, complete = [], reviewer.complete
    reviewer.complete = lambda endpoint, request, timeout: (
        sent.append((request.schema_name, message_params(endpoint, request))) or complete(endpoint, request, timeout)
    )
    return sent


def breakpoints(params):
    return [at for at, block in enumerate(params["messages"][0]["content"]) if "cache_control" in block]


def marked_prefix(params, which=-1):
    blocks, end = params["messages"][0]["content"], breakpoints(params)[which]
    assert any(block["text"].startswith("<diff-") for block in blocks[: end + 1])
    return str((params["output_config"], params["system"], blocks[: end + 1]))
