"""Five pushes, each but the first a fix, with a finder that misses, rewords, misplaces and invents at random."""

import random
import re

import pytest

from lensgate.reports.formats import render
from lensgate.stages.voting import find
from tests.support.pushes import added_lines, claim_in
from tests.support.reviews import findings, is_recheck, proposal

FILES = 6
CATEGORIES = ("CWE-89", "CWE-78", "other")


def module(number, *, fixed=False):
    call = "bind(query)" if fixed else "unsafe(query)"
    tidy = "".join(f"\n\ndef tidy_{number}_{n}(rows):\n    return sorted(rows)[{n}]\n" for n in range(4))
    return f"def find_{number}(name):\n    query = build_{number}(name)\n    return {call}\n{tidy}"


def erratic(noise, recall):
    def finder(seen):
        proposed = []
        for path, line, text in added_lines(seen):
            if "unsafe(" in text and noise.random() < recall:
                words = f"Defect in {path}, wording {noise.randrange(99)}."
                proposed.append(proposal(path, line - noise.randrange(2), "", noise.choice(CATEGORIES), words))
            elif "sorted(" in text and noise.random() < 0.25:
                proposed.append(proposal(path, line, text.strip(), "other", f"Nit at {path}:{line}."))
        return findings(*proposed)

    return finder


def finding_in(seen):
    return re.search(r"^line: .*\ncategory: .*\nclaim: .*", seen.user, re.MULTILINE)[0]


def about(seen):
    return re.search(r"^file: (.*)", seen.user, re.MULTILINE)[1]


@pytest.mark.parametrize(("work", "seed"), [("local", 1), ("github", 2), ("gitlab", 3)], indirect=["work"])
async def test_five_pushes_converge(work, seed):
    noise, unfixed = random.Random(seed), [f"m{n}.py" for n in range(FILES)]
    work.start(
        {".lensgate/config.yaml": "profiles:\n  security: {block_at: major}\n"},
        {f"m{n}.py": module(n) for n in range(FILES)},
    )
    work.votes(
        severity=lambda seen: "minor" if claim_in(seen).startswith("Nit") else "critical",
        still_there=lambda seen: claim_in(seen).startswith("Nit") or about(seen) in unfixed,
        repeats=True,
    )
    first = await work.finds(erratic(noise, recall=1)).review()
    ids, late = {each.file: each.id for each in first.kept if each.gating}, 0
    assert list(ids) == unfixed
    comments = len(getattr(work, "lines", ()))

    for number in range(4):
        pushed = unfixed.pop(0)
        result = await work.finds(erratic(noise, recall=0.5)).push({pushed: module(number, fixed=True)})
        assert {each.file: each.id for each in result.kept if each.gating} == {path: ids[path] for path in unfixed}
        assert sum(each.gating for each in result.kept) == len(unfixed)
        assert [each.id for each in result.fixed] == [ids[pushed]]
        assert {about(seen) for seen in work.asked if is_recheck(seen)} == {pushed}
        assert all(each.late for each in result.kept if each.history == "new")
        assert len(getattr(work, "lines", ())) == comments
        late += sum(each.history == "new" for each in result.kept)
    assert late > 5, "the finder did vary"


@pytest.mark.parametrize("part_tokens", [200, find.PART_TOKENS], ids=["a part for each file", "one part"])
async def test_with_the_cache_only_what_a_push_touched_is_asked_again(work, monkeypatch, part_tokens):
    def questions():
        """Each part that the finder was sent and each claim that was voted on, with the files that it is about."""
        parts = (frozenset(path for path, _, _ in added_lines(seen)) for seen in work.reviewer.seen("findings"))
        return {(paths, "") for paths in parts} | {(frozenset([about(seen)]), finding_in(seen)) for seen in work.asked}

    monkeypatch.setattr(find, "PART_TOKENS", part_tokens)
    work.start({}, {f"m{n}.py": module(n) for n in range(FILES)}).finds(erratic(random.Random(4), recall=0.7))
    work.votes(keep=lambda seen: claim_in(seen).startswith("Defect"), still_there=False, repeats=True)
    first = await work.review(no_cache=False)
    assert first.kept
    assert first.discarded
    answered = questions()
    for number in range(4):
        await work.push({(pushed := f"m{number}.py"): module(number, fixed=True)}, no_cache=False)
        untouched = {(paths, claim) for paths, claim in questions() if pushed not in paths}
        assert untouched.isdisjoint(answered)
        assert bool(untouched) == (first.meta.profiles["security"].parts == 1), "only a new answer has new claims"
        answered = {each for each in answered if pushed not in each[0]} | questions()


async def test_a_minor_finding_on_code_that_a_push_touched_is_shown(work):
    work.start({}, {"m.py": module(0)}).votes(severity="minor").finds()
    await work.review(profiles=["bugs"])
    work.finds(findings(*(proposal("m.py", line, "", "logic", f"Nit {line}.") for line in (3, 7))))
    result = await work.push({"m.py": module(0, fixed=True)}, profiles=["bugs"])
    assert [(each.line, each.late) for each in result.kept] == [(3, False), (7, True)]
    assert ["Nit 7" in render(result, "text", explain=explain) for explain in (False, True)] == [False, True]


async def test_the_same_review_again_makes_no_call(work):
    work.start({}, {"m.py": module(0)}).votes(keep=lambda seen: claim_in(seen) == "Real.")
    work.finds(findings(proposal("m.py", 3, "", summary="Real."), proposal("m.py", 2, "", summary="Refuted.")))
    await work.review(no_cache=False)
    assert len((await work.review(no_cache=False)).kept) == 1
    assert not work.reviewer.requests
