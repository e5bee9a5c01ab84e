from itertools import pairwise

import pytest

from lensgate.adapters.forges.client import PATIENCE_S
from lensgate.adapters.forges.connect import forge_at
from lensgate.adapters.forges.site import site_of
from lensgate.domain.errors import ForgeError
from tests.support.forge_server import TOKEN, GitHubServer, GitLabServer
from tests.support.reviews import injection


@pytest.fixture(params=[GitHubServer, GitLabServer])
def server(request, repo, monkeypatch):
    with request.param(injection(repo)) as server:
        server.install(monkeypatch)
        server.open_request()
        yield server


@pytest.fixture
def waits():
    return []


@pytest.fixture
def forge(server, waits):
    forge = forge_at(site_of(server.remote))
    forge.client.sleep = waits.append
    return forge


def test_listings_are_paged(server, forge):
    for number in range(2, 9):
        server.open_request(number, draft=number == 3, open=number != 4)
    found = forge.open_requests()
    assert [each.number for each in found] == [1, 2, 3, 5, 6, 7, 8]
    assert [each.number for each in found if each.draft] == [3]
    assert not [seen for seen in server.seen if TOKEN in seen.path + str(seen.query)]


def test_the_token_follows_no_link_or_redirect_to_another_host(server, forge, repo):
    with GitHubServer(repo) as other:
        for status, headers in [(200, {"Link": f'<{other.url}/x>; rel="next"'}), (302, {"Location": other.url})]:
            server.intercept[:] = [lambda _, answer=(status, [], headers): answer]
            with pytest.raises(ForgeError, match="not followed"):
                forge.open_requests()
        assert not other.seen


def test_a_redirect_within_the_host_is_followed(server, forge):
    server.intercept.append(lambda s: s.path.endswith("/9") and (301, None, {"Location": s.path[:-1] + "1"}))
    assert forge.request(9).number == 1


def test_rate_limits_are_waited_out_within_a_bound(server, forge, waits):
    reset = {"x-ratelimit-remaining": "0", "x-ratelimit-reset": int(server.now.timestamp()) + 22}
    server.fail("POST", "", 429, headers={"Retry-After": "7"})
    server.fail("POST", "", 403, headers=reset)
    server.fail("POST", "", 403, message="You have exceeded a secondary rate limit.")
    forge.comment(1, "Once.")
    assert (waits, len(server.comments)) == ([7, 20, 60], 1)
    server.fail("GET", "", 429, headers={"Retry-After": PATIENCE_S - 80})
    with pytest.raises(ForgeError, match="limiting requests"):
        forge.request(1)
    assert len(waits) == 3


def test_a_422_is_waited_out_only_if_it_is_throttling(server, forge, waits):
    too_fast = {"message": "Validation Failed", "errors": [{"code": "custom", "message": "was submitted too quickly"}]}
    answers = [(422, too_fast), (422, too_fast, {"Retry-After": 5})]
    server.intercept.append(lambda _: answers and answers.pop(0))
    forge.comment(1, "Once.")
    server.fail("POST", "", 422, message="Validation Failed")
    with pytest.raises(ForgeError, match="422"):
        forge.comment(1, "Never.")
    assert (waits, len(server.comments)) == ([60, 5], 1)


@pytest.mark.slow
def test_github_gets_a_second_between_writes_from_any_client(repo, monkeypatch):
    with GitHubServer(repo) as server:
        server.install(monkeypatch, paced=True)
        first, second = (forge_at(site_of(server.remote)) for _ in range(2))
        comment = first.comment(1, "One.")
        second.edit(1, comment, "Two.")
        first.delete(1, comment)
        assert [later.at - earlier.at >= 1 for earlier, later in pairwise(server.writes)] == [True, True]
        first.client.sleep = lambda _: pytest.fail("a read waited")
        assert (first.comments(1), first.me.bot) == ([], True)


def test_graphql_errors_are_waited_out_or_repeated_like_their_http_kin(server, forge, waits):
    comment = forge.comment(1, "Never edited.")
    answers = [
        (200, {"errors": [{"type": "RATE_LIMITED"}]}),
        (200, {"errors": [{"message": "Something went wrong."}]}),
        (200, {"errors": [{"type": "RATE_LIMIT"}]}, {"Retry-After": 7}),
    ]
    server.intercept.append(lambda _: answers and answers.pop(0))
    assert (forge.last_editor(comment), waits) == (None, [60, 0.5, 7])
    for errors, repeats in [([{"type": "FORBIDDEN"}], 0), (["Timeout."], 3)]:
        waits.clear()
        answers[:] = [(200, {"errors": errors})] * 9
        with pytest.raises(ForgeError, match="refused a query"):
            forge.last_editor(comment)
        assert len(waits) == repeats


def test_a_read_is_repeated_after_a_server_error_and_a_write_is_not(server, forge):
    server.fail("GET", "", 502, times=2)
    assert forge.request(1).number == 1
    server.fail("POST", "", 502)
    with pytest.raises(ForgeError, match="502"):
        forge.comment(1, "Perhaps made.")
    assert len(server.writes) == 1


@pytest.mark.parametrize("answer", [None, [], {"number": 1}])
def test_an_answer_of_the_wrong_shape_is_a_forge_error(server, forge, answer):
    server.intercept.append(lambda _: (200, answer))
    with pytest.raises(ForgeError, match="does not follow its API"):
        forge.request(1)


def test_one_issue_for_a_key(server, forge):
    urls = [forge.create_issue("Audit exports", "Soon.", key) for key in "abcda"]
    assert (len(server.issues), urls[0]) == (4, urls[4])
    server.issues[0]["by"] = "stranger"
    assert forge.create_issue("Audit exports", "Soon.", "a") not in urls


def test_one_checklist_item_for_a_key_and_ticks_are_kept(server, forge):
    url = forge.add_checklist_item(1, "First", "a")
    [note] = server.comments
    server.edit(note, "author", note.body.replace("[ ]", "[x]").replace("\n", "\r\n"))
    assert {forge.add_checklist_item(1, "Second\n/merge", key) for key in "bab"} == {url}
    assert [row.partition(" <!--")[0] for row in note.body.splitlines()[-2:]] == ["- [x] First", "- [ ] Second /merge"]
