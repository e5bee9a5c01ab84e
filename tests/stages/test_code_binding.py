"""Stored decisions hold these digests, so the expected values must never change."""

import random
from datetime import date

from lensgate.adapters.code.reader import CodeReader
from lensgate.domain.base import digest
from lensgate.domain.change import Hunk
from lensgate.domain.decision_rules import DecisionScope
from lensgate.domain.voting.findings import Proposal
from lensgate.stages.code_binding import bind
from lensgate.stages.voting.ground import ground
from lensgate.stages.voting.vote import ballots
from tests.support.reviews import injection, proposal

ROWS = ("def f{}():", "class C{}:", "    run(x)", "    step({})", "run(x)", "import m{}", "# Note {}.", "", "v = {}")


def random_text(rng, kept=()):
    rows = [row for row in kept if rng.random() < 0.85]
    for _ in range(8 if kept else 80):
        rows.insert(rng.randint(0, len(rows)), rng.choice(ROWS).format(rng.randrange(4)))
    return rows


def released_part(code_digest):
    """Return the digest without that of the enclosing code, which released decisions do not have."""
    scope = DecisionScope.read(code_digest)
    return str(DecisionScope(code=scope.code, impact=scope.impact, gating=scope.gating))


def on_every_line(job):
    lines = ((file, line) for file in job.change.files for line in file.lines())
    claims = ((file, Proposal(**proposal(file.path, max(line.number, 1), line.text))) for file, line in lines)
    return [ground(claim, file, job.config.profiles["security"]) for file, claim in claims]


async def test_the_digest_and_identity_of_a_finding_on_any_line_are_stable(reviewer, repo):
    rng = random.Random(1)
    before = {name: random_text(rng) for name in ("a.py", "b.rb", "c.md", "gone.py")}
    after = {name: random_text(rng, rows) for name, rows in before.items()}
    after["a.py"].insert(9, 'password = "q7Lm2Xv9Rt4Kp8Zw"')
    base, change = ({name: "\n".join(rows) + "\n" for name, rows in each.items()} for each in (before, after))
    injection(repo, base, change | {"gone.py": None})
    job = await reviewer.job()
    found, digests = on_every_line(job), []
    for revision in (job.change.revision, None):
        bound = bind(found, job.change, CodeReader(revision, ()), (), date(2026, 1, 1))
        digests.append(digest(*(released_part(each.code_digest) + each.identity for each in bound), length=16))
    assert digests == ["b31eda4f803f7cf1", "50c55828859fe43f"]


async def test_a_diff_is_read_as_often_for_many_findings_as_for_one(reviewer, repo, monkeypatch):
    injection(repo, change={"big.py": "".join(f"run({number})\n" for number in range(1200))})
    reads, lines = [], Hunk.lines
    monkeypatch.setattr(Hunk, "lines", lambda hunk: reads.append(len(hunk.rows)) or lines(hunk))

    async def whole_reads(count):
        job = await reviewer.job()
        reads.clear()
        profile, code = job.config.profiles["security"], CodeReader(job.change.revision, ())
        claims = [Proposal(**proposal("big.py", number + 1, f"run({number})")) for number in range(count)]
        found = [ground(claim, job.change.files[-1], profile) for claim in claims]
        ballots(job, profile, found, code)
        bind(found, job.change, code, (), date(2026, 1, 1))
        return reads.count(1200)

    assert await whole_reads(5) == await whole_reads(1) > 0
