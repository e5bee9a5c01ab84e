"""The sections on the run itself: notices, coverage, models and cost."""

from collections import Counter
from collections.abc import Mapping, Sequence

from lensgate.domain.result import Coverage, ProfileRun, ReviewResult, Usage
from lensgate.domain.voting.gate import Gate
from lensgate.reports.content.blocks import Item, Section, Tone, View, facts, listed
from lensgate.reports.content.words import count, describe_origin, money

COVERAGE_TONES: dict[str, Tone] = {
    "unreviewed": "bad",
    "partial": "warn",
    "excluded": "quiet",
    "binary": "quiet",
    "reviewed": "good",
}


def notices_section(notices: Sequence[str], view: View) -> Section:
    return Section("notices", "Notices", listed([Item(notice) for notice in dict.fromkeys(notices)], view))


def coverage_section(coverage: Sequence[Coverage], view: View) -> Section:
    """List the files that were not read in full, or all files with `explain`."""
    rows = [row for row in worst_first(coverage) if view.explain or row.status != "reviewed"]
    items = [Item(_size(row), row.status, COVERAGE_TONES[row.status], row.path) for row in rows]
    return Section("coverage", "Coverage" if view.explain else "Files not read in full", listed(items, view))


def run_section(result: ReviewResult, view: View) -> Section:
    meta = result.meta
    attempt = f", attempt {meta.attempt}" if meta.attempt > 1 else ""
    source = f", estimated ({meta.usage.cost_source})" if meta.usage.cost_estimate_usd else ""
    more = not view.explain and not meta.nothing_to_review and not view.on_request and bool(meta.project)
    rows = facts(
        ("Change", describe_origin(meta.origin)),
        ("Files", describe_coverage(meta.coverage)),
        *profile_rows(meta.profiles),
        ("Proposals", _proposal_counts(result)),
        ("Quality", "" if result.quality_score is None else f"{result.quality_score:g} of 10"),
        ("Usage", _usage(meta.usage)),
        ("Cost", describe_cost(meta.usage) + source),
        ("Run", f"{result.run_id}{attempt}, exit code {result.exit_code}"),
        ("In full", f"`lensgate report {result.run_id} --explain`" if more else ""),
    )
    return Section("run", "This review", [rows])


def worst_first(coverage: Sequence[Coverage]) -> list[Coverage]:
    order = list(COVERAGE_TONES)
    return sorted(coverage, key=lambda row: order.index(row.status))


def describe_coverage(coverage: Sequence[Coverage]) -> str:
    if not coverage:
        return "none changed"
    statuses = Counter[str](row.status for row in coverage)
    split = ", ".join(f"{statuses[status]:,} {status}" for status in reversed(COVERAGE_TONES) if statuses[status])
    added, removed = sum(row.added for row in coverage), sum(row.removed for row in coverage)
    return f"{len(coverage):,} changed (+{added:,} -{removed:,}): {split}"


def profile_rows(profiles: Mapping[str, ProfileRun]) -> list[tuple[str, str]]:
    return [("Profile", f"{name}: {_profile(profile)}") for name, profile in profiles.items()]


def describe_cost(usage: Usage) -> str:
    if usage.cost_estimate_usd is not None:
        return money(usage.cost_estimate_usd)
    return "unknown" if usage.calls else "no calls"


def describe_gate(gate: Gate) -> str:
    grave = {"critical": " if critical", "major": " if major or critical", "minor": ""}[gate.block_at or "minor"]
    return "advisory" if gate.level == "none" else f"blocks on {gate.level} confidence{grave}"


def _profile(profile: ProfileRun) -> str:
    gate = describe_gate(Gate.of(profile))
    needs = ", ".join(f"{level} {votes}/{len(profile.lenses)}" for level, votes in profile.policy if votes is not None)
    models = ", ".join(dict.fromkeys(profile.models.values()))
    return " · ".join(filter(None, [gate, f"needs {needs}", models]))


def _proposal_counts(result: ReviewResult) -> str:
    counts = {
        "kept": len(result.kept),
        "discarded by vote": len(result.discarded),
        "unreviewed": len(result.unreviewed),
        "not voted on for citing nothing in the change": sum(run.dropped for run in result.meta.profiles.values()),
    }
    return ", ".join(f"{number:,} {fate}" for fate, number in counts.items() if number)


def _usage(usage: Usage) -> str:
    calls = count(usage.calls, "call") + (f" ({usage.failed:,} failed)" if usage.failed else "")
    cached = f", {usage.cached:,} cached" if usage.cached else ""
    tokens = f"{usage.input_tokens:,} tokens in and {usage.output_tokens:,} out"
    return f"{calls}{cached}, {tokens}, {usage.duration_s:.1f} s"


def _size(row: Coverage) -> str:
    size = f"(+{row.added:,} -{row.removed:,})" if row.added or row.removed else ""
    return f"from {row.old_path} {size}".strip() if row.old_path else size
