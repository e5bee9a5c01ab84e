"""Render the result of `lensgate doctor`."""

from typing import Any

from lensgate.domain.evaluation.checkup import Checkup, DoctorCheck, KnownVote
from lensgate.reports.content.words import count, humanise
from lensgate.reports.evaluation.figures import bullets, hanging_indent, labelled_rows, seconds
from lensgate.reports.safe import inert_json, one_line, plain

_MARKS = {"ok": "ok", "warning": "warning", "failed": "FAILED"}
_VOTES = {True: "keep", False: "reject", None: "no vote"}
_ONE_A_LINE = {"profiles": "profile", "routes": "route", "mandatory_lenses": "mandatory"}
_MOST_LISTED = 8


def render_checkup(checkup: Checkup, format: str) -> str:
    if format == "json":
        return inert_json(checkup.model_dump(mode="json"))
    failed = sum(check.status == "failed" for check in checkup.checks)
    warned = sum(check.status == "warning" for check in checkup.checks)
    blocks = [
        f"Configuration (lensgate {checkup.lensgate_version})\n{_configuration(checkup.configuration)}",
        "\n".join(["Checks", *map(_check, checkup.checks)]),
        bullets("Notices:", checkup.notices),
        f"{count(failed, 'failed check')}, {count(warned, 'warning')}.",
    ]
    return plain("\n\n".join(filter(None, blocks)))


def _configuration(values: dict[str, Any]) -> str:
    rows = []
    for key, value in values.items():
        if key in _ONE_A_LINE:
            rows += [(_ONE_A_LINE[key], f"{name}: {_flat(each)}") for name, each in value.items()]
        else:
            rows.append((humanise(key).removeprefix("lens events "), _flat(value)))
    return "\n".join(labelled_rows({f"{label:<16}": text}, "  ") for label, text in rows)


def _flat(value: object, *, nested: bool = False) -> str:
    if isinstance(value, dict) and value:
        text = ", ".join(f"{key} {_flat(each, nested=True)}" for key, each in value.items())
        return f"({text})" if nested else text
    if isinstance(value, list | tuple) and value:
        more = f" and {len(value) - _MOST_LISTED} more" if len(value) > _MOST_LISTED else ""
        text = ", ".join(map(str, value[:_MOST_LISTED])) + more
        return f"({text})" if nested else text
    if isinstance(value, bool):
        return "yes" if value else "no"
    return str(value) if value or value == 0 else "none"


def _check(check: DoctorCheck) -> str:
    head = hanging_indent(f"  {_MARKS[check.status]:<9}", one_line(f"{check.name}: {check.detail}"))
    answered = any(vote.keep is not None for vote in check.votes)
    return "\n".join([head, *map(_vote, check.votes if answered else ())])


def _vote(vote: KnownVote) -> str:
    mark = "right" if vote.keep is vote.expected else f"should {_VOTES[vote.expected]}"
    return f"{'':<13}{vote.about:<21}{_VOTES[vote.keep]:<9}{mark:<15}{seconds(vote.latency_s)}"
