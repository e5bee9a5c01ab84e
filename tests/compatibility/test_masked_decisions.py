"""A decision that release 0.1.0 made on code which is now masked or left out holds until that code changes."""

import json

import pytest

from tests.support.reviews import findings, proposal

SECRET = "q7Lm2Xv9Rt4Kp8Zw"
QUERY = "db.execute(f'{name}')"
CODE = f'def find(db, name):\n    db.login(password="hunter22")\n    API_KEY_STAGING = "{SECRET}"\n    {QUERY}\n'
NOTEBOOK = json.dumps({"cells": [{"source": [QUERY], "outputs": [{"text": SECRET}]}]}, indent=1)
# The file, its text before and after the change, the cited line, and the flags.
CASES = {
    "commits": ("a.py", None, CODE, 4, {"head": "HEAD"}),
    "unchanged secret": ("a.py", CODE.replace(QUERY, "pass"), CODE, 4, {"head": "HEAD"}),
    "working tree": ("a.py", None, CODE, 4, {}),
    "diff": ("a.py", None, CODE, 4, {"diff": "x.diff"}),
    "notebook": ("a.ipynb", None, NOTEBOOK, 5, {}),
}
# The `fingerprint` and `code_digest` that the release gave.
RELEASED = {
    "commits": ("4c0837beb89f477548dc486cf402404e", "4fac6fe5d6992582ca2875cabea62b86-blocking-gating"),
    "unchanged secret": ("4c0837beb89f477548dc486cf402404e", "09779a81bc2b53b6a609023eae66e7a3-blocking-gating"),
    "working tree": ("4c0837beb89f477548dc486cf402404e", "4fac6fe5d6992582ca2875cabea62b86-blocking-gating"),
    "diff": ("4c0837beb89f477548dc486cf402404e", "1ac21f6ddc85525b2deb98a91d184c9b-blocking-gating"),
    "notebook": ("fd25a23b9c6d86ab084f84caf490807b", "fd7801908eeb65b4740e65fa88c32ef0-blocking-gating"),
}


def arrange(repo, case, secret=SECRET):
    path, before, after, line, flags = CASES[case]
    repo.commit({path: before} if before else {})
    repo.branch()
    repo.commit({path: after.replace(SECRET, secret)})
    if "diff" in flags:
        flags = {"diff": str(repo.path.parent / "x.diff")}
        repo.git("diff", "main", f"--output={flags['diff']}")
        repo.git("checkout", "main")
        repo.commit({path: "unrelated\n"})
    return findings(proposal(path, line, QUERY)), flags


def decided(repo, case):
    fingerprint, code = RELEASED[case]
    decision = {"finding": fingerprint, "code_digest": code, "decision": "dismiss", "reason": "An enum."}
    decision |= {"decided_by": "test", "decided_at": "2026-12-01T00:00:00Z"}
    repo.commit({".lensgate/decisions.yaml": json.dumps({"version": 1, "decisions": [decision]})})


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize(("secret", "standing"), [(SECRET, "in_force"), (SECRET[::-1], "code_changed")])
async def test_a_released_decision_holds_until_its_code_changes(repo, reviewer, home, case, secret, standing):
    decided(repo, case)
    reply, flags = arrange(repo, case, secret)
    result = await reviewer.on("findings", reply).review(**flags)
    assert {each.decision.standing for each in result.kept if each.profile == "security"} == {standing}
    assert not any(secret.encode() in path.read_bytes() for path in home.rglob("*") if path.is_file())


async def test_it_holds_in_a_retry_of_commits(repo, reviewer):
    decided(repo, "commits")
    reply, flags = arrange(repo, "commits")
    first = await reviewer.on("findings", reply).review(**flags)
    again = await reviewer.retry(first.run_id)
    assert {each.decision.standing for each in again.kept if each.profile == "security"} == {"in_force"}
