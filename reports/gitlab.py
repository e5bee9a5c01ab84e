"""GitLab's Code Quality report. It can hold only issues, so the outcome and the gaps are issues too."""

from collections.abc import Iterable

from lensgate.domain.base import digest
from lensgate.domain.result import ReviewResult
from lensgate.reports.content.gaps import group_gaps
from lensgate.reports.content.headline import critical_defects, headline
from lensgate.reports.content.issues import Issue, fallback_path, gap_sentences, issues, outcome_sentences
from lensgate.reports.patch import diff_of
from lensgate.reports.safe import inert_json, one_line, plain
from lensgate.reports.safe_markdown import code_block


def render(result: ReviewResult, *, explain: bool) -> str:
    anchor = fallback_path(result)
    entries = []
    # GitLab hides issues that the target branch also has, so the outcome and gaps get new fingerprints in each run.
    if result.outcome != "pass" or headline(result).notes or critical_defects(result):
        severity = "blocker" if result.exit_code else "info"
        entries.append(_entry("outcome", outcome_sentences(result), severity, digest(result.run_id), anchor))
    for number, group in enumerate(group_gaps(result)):
        severity = "blocker" if group.blocking else "major"
        said = ["Incomplete review:", *gap_sentences(group)]
        key = digest(result.run_id, str(number))
        entries.append(_entry(f"gap/{group.first.reason}", said, severity, key, (*group.files, anchor)[0]))
    entries += [
        _entry(each.rule.id, each.sentences, _severity(each), digest(each.fingerprint), each.path, each.line)
        | _fixes(each)
        for each in issues(result, explain=explain)
    ]
    return inert_json(entries)


def _fixes(issue: Issue) -> dict[str, object]:
    """Put the diffs in `content`, where the Code Climate format has room for Markdown."""
    diffs = [code_block(diff, "diff") for diff in map(diff_of, issue.fixable) if diff]
    return {"content": {"body": "\n\n".join(["Suggested fix:", *diffs])}} if diffs else {}


def _severity(issue: Issue) -> str:
    """GitLab has lensgate's three severities under the same names, between `blocker` and `info`."""
    return {"blocking": "blocker", "advisory": issue.severity or "minor", "note": "info"}[issue.weight]


def _entry(name: str, said: Iterable[str], severity: str, key: str, path: str, line: int = 1) -> dict[str, object]:
    return {
        "description": plain(" ".join(" ".join(said).split())),
        "check_name": f"lensgate/{one_line(name)}",
        "fingerprint": key,
        "severity": severity,
        "location": {"path": path, "lines": {"begin": max(line, 1)}},
    }
