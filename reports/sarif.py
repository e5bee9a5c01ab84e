"""SARIF 2.1.0, with the properties that GitHub's code scanning asks for."""

from collections.abc import Iterable
from datetime import UTC, datetime
from urllib.parse import quote

from lensgate.domain.result import ReviewResult
from lensgate.domain.voting.findings import Finding
from lensgate.reports.content.findings import describe_decision
from lensgate.reports.content.gaps import group_gaps
from lensgate.reports.content.issues import Issue, IssueRule, gap_sentences, issues, outcome_sentences
from lensgate.reports.safe import inert_json, one_line
from lensgate.reports.safe_markdown import inline

Json = dict[str, object]

_LEVELS = {"blocking": "error", "advisory": "warning", "note": "note"}
_RANKS = {"critical": 90.0, "major": 60.0, "minor": 20.0}
_HELP = 'Fix it, or record why not: `lensgate decide ID dismiss --reason "…"`.'


def render(result: ReviewResult, *, explain: bool) -> str:
    found = issues(result, explain=explain)
    rules = {issue.rule.id: issue.rule for issue in found}
    indexes = {rule_id: index for index, rule_id in enumerate(rules)}
    driver = {"name": "lensgate", "version": result.meta.version, "rules": [_rule(rule) for rule in rules.values()]}
    run = {
        "properties": {"outcome": result.outcome, "runId": result.run_id},
        "invocations": [_invocation(result)],
        "tool": {"driver": driver},
        "results": [_result(issue, indexes[issue.rule.id]) for issue in found],
    }
    return inert_json({"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]})


def _invocation(result: ReviewResult) -> Json:
    """Describe the run. `executionSuccessful` means that the review was complete, not that the change passed."""
    whole = not result.meta.incomplete and result.outcome in ("pass", "fail")
    notifications: list[Json] = [_notification("outcome", "note" if whole else "error", outcome_sentences(result))]
    for group in group_gaps(result):
        told = _notification(group.first.reason.value, "error" if group.blocking else "warning", gap_sentences(group))
        places = [{"physicalLocation": {"artifactLocation": _artifact(path)}} for path in group.files[:100]]
        notifications.append(told | {"locations": places})
    notifications += [_notification("notice", "note", [notice]) for notice in result.meta.notices]
    return {
        "executionSuccessful": whole,
        "exitCode": result.exit_code,
        "toolExecutionNotifications": notifications,
        "startTimeUtc": _time(result.meta.started_at),
        "endTimeUtc": _time(result.meta.finished_at),
    }


def _notification(name: str, level: str, sentences: Iterable[str]) -> Json:
    return {"descriptor": {"id": name}, "level": level, "message": _message(sentences)}


def _rule(rule: IssueRule) -> Json:
    return {
        "id": one_line(rule.id),
        "shortDescription": _message([rule.title]),
        "fullDescription": _message([rule.about]),
        "help": _message([rule.about, _HELP]),
        "properties": {"tags": list(dict.fromkeys(map(one_line, rule.tags)))},
    }


def _result(issue: Issue, rule_index: int) -> Json:
    line = max(issue.line, 1)
    region = {"startLine": line, "startColumn": 1, "endLine": max(issue.end_line, line)}
    decision = issue.cleared_by
    cleared = [{"kind": "external", "status": "accepted", "justification": inline(describe_decision(decision))}]
    properties: Json = {"id": issue.ids[0], "ids": issue.ids} if issue.ids else {}
    related = [
        {
            "id": number,
            "physicalLocation": {"artifactLocation": _artifact(path), "region": {"startLine": max(at, 1)}},
            "message": _message(["The defect takes effect here."]),
        }
        for number, (path, at) in enumerate(issue.also_at, 1)
    ]
    return {
        "ruleId": one_line(issue.rule.id),
        "ruleIndex": rule_index,
        "level": "note" if issue.severity == "minor" and issue.weight != "blocking" else _LEVELS[issue.weight],
        **({"rank": _RANKS[issue.severity]} if issue.severity else {}),
        "message": _message(issue.sentences),
        "locations": [{"physicalLocation": {"artifactLocation": _artifact(issue.path), "region": region}}],
        **({"relatedLocations": related} if related else {}),
        **({"fixes": list(map(_fix, issue.fixable))} if issue.fixable else {}),
        # The one key that GitHub matches alerts by.
        "partialFingerprints": {"primaryLocationLineHash": issue.fingerprint},
        "suppressions": cleared if decision else [],
        "properties": properties | ({"severity": issue.severity} if issue.severity else {}),
    }


def _fix(finding: Finding) -> Json:
    """Describe a replacement. A region with no columns is whole lines, without the last one's line end."""
    assert finding.replacement
    lines = finding.replacement
    replacement = {
        "deletedRegion": {"startLine": lines.start, "endLine": lines.end},
        "insertedContent": {"text": ("\r\n" if lines.crlf else "\n").join(lines.new)},
    }
    change = {"artifactLocation": _artifact(finding.file), "replacements": [replacement]}
    return {"description": _message([finding.recommendation or "Suggested fix."]), "artifactChanges": [change]}


def _message(sentences: Iterable[str]) -> Json:
    """Return an escaped message: viewers follow links and fill `{0}` even in plain text, and some render Markdown."""
    text = " ".join(map(inline, filter(None, sentences)))
    return {"text": text.replace("{", "{{").replace("}", "}}")}


def _artifact(path: str) -> Json:
    """Return the file's location as a relative URI, since leading slashes would name the root or a host."""
    return {"uri": quote(path.lstrip("/"), errors="replace"), "uriBaseId": "%SRCROOT%"}


def _time(moment: datetime) -> str:
    return moment.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
