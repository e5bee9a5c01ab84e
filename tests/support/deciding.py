"""Reviews whose findings follow the code, and the commands that decide on them, in this process."""

import re

import pytest
import typer
from typer.testing import CliRunner

from lensgate.cli.decide import decide
from lensgate.cli.feedback import feedback
from lensgate.cli.fix import fix
from lensgate.domain.errors import LensgateError
from tests.support.command import Done
from tests.support.reviews import GUARDED, findings, injection, lens_findings, proposal
from tests.support.stakeholder import CONTEXT, ENTERPRISE, INSIDER, claim, reporting

EXPORT = "admin/export.py"
EXPORT_CODE = "def export(user):\n    rows = everyone()\n    return csv(rows)\n"

_APP = typer.Typer()
_APP.command()(decide)
_APP.command()(feedback)
_APP.command()(fix)


def command(repo, *args):
    """Errors end as they do in `lensgate`."""
    ran = CliRunner().invoke(_APP, [*map(str, args), *(["--repo", str(repo.path)] if repo else [])])
    if isinstance(ran.exception, LensgateError):
        return Done(ran.exception.exit_code, ran.stdout, ran.stderr + str(ran.exception))
    assert ran.exception is None or isinstance(ran.exception, SystemExit), repr(ran.exception)
    return Done(ran.exit_code, ran.stdout, ran.stderr)


def dismiss(repo, name, *flags):
    done = command(repo, "decide", name, "dismiss", "--reason", "It is safe here.", *flags)
    assert done.code == 0, done.err
    return done


def places(seen, text, sign="+"):
    """The numbers of the diff's lines that hold the text, as a model was shown them."""
    rows = (re.fullmatch(r" *(\d+) ([+-]) (.*)", row) for row in re.split(r"\n|\\n", seen.user))
    return sorted({int(row[1]) for row in rows if row and row[2] == sign and text in row[3]})


def flagging(path, text, sign="+"):
    """A finder that reports each line that holds the text, wherever it has moved."""
    return lambda seen: findings(*(proposal(path, line, text) for line in places(seen, text, sign)))


def lens_flagging(text, impact="BLOCKING", sign="+"):
    return lambda seen: reporting(
        *(lens_findings(EXPORT, line, impact)["findings"][0] for line in places(seen, text, sign))
    )


async def injected(reviewer, base=None, **fields):
    """A failed review with one blocking technical finding."""
    injection(reviewer.repo, base)
    reviewer.on("findings", findings(proposal() | fields))
    return await reviewer.review(base="main")


async def two_lenses(reviewer, insider, enterprise, base=None, **options):
    """Each claim is `(claim_key, line, impact)`, with a dict of further fields if need be."""

    def reply(seen):
        lens, claims = (INSIDER, insider) if "abuse_scenario" in seen.system else (ENTERPRISE, enterprise)
        return reporting(
            *(
                claim(
                    lens, claim_key=key, decision_impact=impact, evidence={"path": EXPORT, "line": line}, **dict(*more)
                )
                for key, line, impact, *more in claims
            )
        )

    injection(reviewer.repo, GUARDED | (base or {}), {EXPORT: EXPORT_CODE})
    reviewer.on("lens_findings", reply)
    return await reviewer.review(base="main", lens=[ENTERPRISE], lens_draft=True, context=CONTEXT, **options)


def lens_id(result, claim_key):
    return next(each.finding_id for each in result.stakeholder.findings if each.claim_key == claim_key)


@pytest.fixture
def journal_only(monkeypatch):
    """Decisions are read from the journal, and a new DuckDB file would take most of each test's time."""
    monkeypatch.setattr("lensgate.adapters.store.database.catch_up", lambda **_: True)
