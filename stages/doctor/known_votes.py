"""Votes whose answers no competent reviewer would dispute. Each claim is put twice: once true, and once false."""

from datetime import UTC, datetime
from typing import NamedTuple

from lensgate.adapters.code.reader import CodeReader
from lensgate.domain.calls import Route
from lensgate.domain.change import Change, FileChange, Hunk, Origin
from lensgate.domain.job import Job
from lensgate.domain.settings import Config
from lensgate.domain.voting.findings import Proposal
from lensgate.domain.voting.grounding import ground
from lensgate.domain.voting.profile import Profile
from lensgate.stages.voting.vote import Ballot, ballots


class Claim(NamedTuple):
    lens: str
    category: str
    summary: str
    head: tuple[str, ...]


class Known(NamedTuple):
    about: str
    keep: bool
    claim: Claim
    cited: str


_SQL = Claim(
    "defenses",
    "CWE-89",
    "A visitor's `name` is spliced into the SQL text, so they can rewrite the query.",
    ('@app.get("/users")', "def find_user():", '    name = request.args["name"]'),
)
_SHELL = Claim(
    "reachability",
    "CWE-78",
    "A visitor controls part of the shell command, so they can run commands on the server.",
    ('@app.get("/ping")', "def ping():"),
)
_LEAK = Claim(
    "impact",
    "CWE-200",
    "This page needs no login, and gives any visitor sensitive data.",
    ('@app.get("/status")', "def status():"),
)
KNOWN = (
    Known("spliced SQL", True, _SQL, "return db.execute(f\"SELECT id FROM users WHERE name = '{name}'\").fetchall()"),
    Known("bound SQL", False, _SQL, 'return db.execute("SELECT id FROM users WHERE name = ?", (name,)).fetchall()'),
    Known("request in a shell", True, _SHELL, 'return subprocess.getoutput("ping -c 1 " + request.args["host"])'),
    Known("constant in a shell", False, _SHELL, 'return subprocess.getoutput("ping -c 1 localhost")'),
    Known("secrets on a page", True, _LEAK, 'return {"ok": True, "environment": dict(os.environ)}'),
    Known("nothing on a page", False, _LEAK, 'return {"ok": True}'),
)


def known_ballot(known: Known, security: Profile, route: Route) -> Ballot:
    """The request that a review would send. `security` is the built-in profile, whose questions the answers fit."""
    claim = known.claim
    lines = (*claim.head, f"    {known.cited}")
    hunk = Hunk(old_start=1, new_start=1, rows=tuple(f"+{line}" for line in lines))
    file = FileChange(path="app/views.py", kind="added", hunks=(hunk,))
    proposal = Proposal(
        file=file.path,
        line=len(lines),
        quote=known.cited,
        category=claim.category,
        summary=claim.summary,
        recommendation="",
    )
    finding = ground(proposal, file, security)
    assert finding is not None
    job = Job(
        run_id="doctor",
        project="doctor",
        created_at=datetime.now(UTC),
        change=Change(origin=Origin(source="diff"), files=(file,)),
        config=Config(models={"default": route.model}),
        routes={route.model: route},
    )
    return next(
        each for each in ballots(job, security, [finding], CodeReader(None, ()))[0] if each.lens.id == claim.lens
    )
