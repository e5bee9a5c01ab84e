"""The judge of a backtest, which says which findings describe the defect that a fix repaired."""

from collections.abc import Sequence
from typing import NamedTuple

from lensgate.domain.backtest.mining import is_product_code
from lensgate.domain.backtest.result import ScoredFinding
from lensgate.domain.base import Frozen, digest
from lensgate.domain.calls import Call, ModelEndpoint, Request, UnusableReply
from lensgate.domain.change import FileChange
from lensgate.domain.code_format import format_file, format_path
from lensgate.domain.replies import closed_schema, parse_reply
from lensgate.stages.pipeline import CATCH
from lensgate.stages.prompting import fence, system_prompt

_REPLY_TOKENS = 4000
_MESSAGE_CHARACTERS = 6000
_DIFF_CHARACTERS = 36_000


class Fix(NamedTuple):
    """What only the judge may see. All of it is masked."""

    message: str
    files: Sequence[FileChange]
    label: str


class Ruling(NamedTuple):
    explanation: str
    catches: list[ScoredFinding]


class _Reply(Frozen):
    explanation: str
    catches: tuple[int, ...]


def catch_call(fix: Fix, findings: Sequence[ScoredFinding], endpoint: ModelEndpoint) -> Call[Ruling]:
    """Build the request. It gives only places and summaries, in an order that says nothing about the votes."""
    ordered = sorted(findings, key=lambda finding: (finding.file, finding.line, finding.summary))
    listed = "\n".join(
        f"{number}. {format_path(finding.file)}:{finding.line}: {' '.join(finding.summary.split())}"
        for number, finding in enumerate(ordered, 1)
    )
    diff = "\n\n".join(map(format_file, sorted(fix.files, key=lambda file: not is_product_code(file.path))))
    blocks = {
        "fix-message": _cut(fix.message, _MESSAGE_CHARACTERS),
        "fix-diff": _cut(diff, min(_DIFF_CHARACTERS, endpoint.context_tokens)),  # A third of a small model's window.
        "label": fix.label,
        "findings": listed,
    }

    def parse(text: str) -> Ruling:
        reply = parse_reply(text, _Reply, stricter=lambda _: True)  # It gates nothing.
        if not all(1 <= number <= len(ordered) for number in reply.catches):
            raise UnusableReply(f"catches: the findings are numbered from 1 to {len(ordered)}")
        return Ruling(reply.explanation, [ordered[number - 1] for number in reply.catches])

    request = Request(
        schema_name="catch",
        json_schema=closed_schema(_Reply),
        system=system_prompt("backtest/catch.md"),
        blocks=tuple(fence(label, text) for label, text in blocks.items() if text),
        max_tokens=endpoint.reply_tokens(_REPLY_TOKENS),
    )
    return Call(f"{CATCH.name}:{digest(request.user, length=4)}", CATCH, endpoint, request, parse)


def _cut(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[:length]}\n[The rest is cut.]"
