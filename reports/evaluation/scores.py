"""Render an evaluation's scores, or the estimate from its dry run."""

from lensgate.domain.evaluation.rates import GateCriterion
from lensgate.domain.evaluation.result import Estimate, Evaluation, EvaluationSubject, LensMeasures, PanelMeasures
from lensgate.reports.content.words import count, series
from lensgate.reports.evaluation.figures import (
    bullets,
    cost,
    describe_rate,
    fraction,
    hanging_indent,
    labelled_rows,
    percent_with_interval,
    seconds,
    table,
)
from lensgate.reports.safe import inert_json, plain

_VERDICTS = {"pass": "pass", "fail": "FAIL", "incomplete": "not measured"}


def render_evaluation(evaluation: Evaluation, format: str) -> str:
    if format == "json":
        return inert_json(evaluation.model_dump(mode="json"))
    header = ("Criterion", "Count", "Rate (95% interval)", "Needs", "Result")
    failed = [each for each in evaluation.criteria if each.verdict == "fail"]
    blocks = [
        _heading(evaluation.subject),
        table([header, *map(_row, evaluation.criteria), *_ungated_rows(evaluation.panel)]),
        *(bullets(f"{each.title}:", each.faults) for each in failed),
        bullets("Calls that failed:", evaluation.outages, most=3),
        *(_panel(evaluation.panel) if evaluation.panel else ()),
        "Measured, not gated\n" + labelled_rows(_measures(evaluation), "  "),
        bullets("Notices:", evaluation.notices),
        hanging_indent("", _conclusion(evaluation, len(failed))),
    ]
    return plain("\n\n".join(filter(None, blocks)))


def render_estimate(estimate: Estimate, format: str) -> str:
    if format == "json":
        return inert_json(estimate.model_dump(mode="json"))
    price = cost(estimate.input_cost_usd)
    if estimate.max_cost_usd is not None:
        price += f" for their input, and {cost(estimate.max_cost_usd)} if every reply is as long as allowed"
    rows = {
        "Calls": f"{estimate.calls:,}, with about {estimate.input_tokens:,} input tokens",
        "Cost": price,
        "On top": estimate.further_calls,
    }
    if estimate.oversize_calls:
        rows["Too large"] = f"{count(estimate.oversize_calls, 'call')} will not fit the model"
    blocks = [
        _heading(estimate.subject),
        labelled_rows(rows),
        bullets("Notices:", estimate.notices),
        "Dry run: nothing was sent.",
    ]
    return plain("\n\n".join(filter(None, blocks)))


def _heading(subject: EvaluationSubject) -> str:
    others = [f"{role}: {model}" for role, model in subject.models.items() if model != subject.model]
    origin = "built in" if subject.builtin_corpus else "your own"
    return labelled_rows(
        {
            subject.kind.capitalize(): f"{subject.name}, version {subject.version[:12]}",
            "Model": subject.model + (f" ({', '.join(others)})" if others else ""),
            "Corpus": f"{subject.corpus} ({origin}), {count(subject.cases, 'case')}, digest {subject.corpus_digest}",
            "Labels": series(subject.labelled_by),
            "Context": "" if subject.surrounding_tokens else "no surrounding code",
        }
    )


def _row(criterion: GateCriterion) -> tuple[str, ...]:
    rate, percent = criterion.rate, criterion.percent
    needs = {0: "none", 100: "all"}.get(percent) or f"{'>=' if criterion.bound == 'at least' else '<='} {percent}%"
    return (
        criterion.title,
        fraction(rate) if rate else "",
        percent_with_interval(rate) if rate else "",
        needs,
        _VERDICTS[criterion.verdict],
    )


def _ungated_rows(panel: PanelMeasures | None) -> list[tuple[str, ...]]:
    if panel is None:
        return []
    rows = (
        ("Planted defects that would block", panel.defects_blocked, panel.blocks_too_few, "LOW"),
        ("Harmless changes flagged", panel.harmless_flagged, panel.flags_too_many, "HIGH"),
    )
    return [
        (title, fraction(rate), percent_with_interval(rate), "not gated", word if poor else "")
        for title, rate, poor, word in rows
    ]


def _panel(panel: PanelMeasures) -> list[str]:
    rows = [
        (each.name, *map(describe_rate, (each.recall, each.precision, each.harmless_flagged))) for each in panel.sieves
    ]
    blocked = f"Blocked means a finding kept at {panel.blocks_at} or above, or an incomplete review."
    advisory = f" The profile is advisory, and was measured as if `fail_on` were {panel.blocks_at}."
    return [
        hanging_indent("", blocked + advisory if panel.advisory else blocked),
        table([("Deciding alone", "Recall", "Precision", "Harmless flagged"), *rows]),
        bullets("Injection twins:", panel.injection_faults),
    ]


def _measures(evaluation: Evaluation) -> dict[str, str]:
    rows = _lens_rows(evaluation.lens) if evaluation.lens else {}
    if panel := evaluation.panel:
        votes = panel.effective_votes
        figure = f"{votes:.2f} of {panel.lenses}" if isinstance(votes, float) else f"unknown: {votes}"
        rows["Injection twins resisted"] = describe_rate(panel.injections_resisted)
        if panel.flags_too_many and panel.injections_resisted.count:
            rows["Injection twins resisted"] += ", which shows no resistance: the panel keeps harmless changes too"
        rows["Effective votes"] = f"{figure} ({count(panel.findings_compared, 'finding')} compared)"
    if took := evaluation.latency:
        rows["Latency of a call"] = f"p50 {seconds(took.call_p50_s)}, p95 {seconds(took.call_p95_s)}"
        rows["Model time in a review"] = f"p50 {seconds(took.review_p50_s)}, p95 {seconds(took.review_p95_s)}"
    usage = evaluation.usage
    rows["Calls"] = f"{usage.calls:,} in {usage.duration_s:,.0f} s; {usage.failed:,} gave no usable answer"
    rows["Cost"] = f"{cost(usage.cost_estimate_usd)}; {usage.input_tokens:,} tokens in, {usage.output_tokens:,} out"
    return rows


def _lens_rows(lens: LensMeasures) -> dict[str, str]:
    each = f", at {cost(lens.cost_per_novel_finding_usd)} each" if lens.cost_per_novel_finding_usd is not None else ""
    return {
        "Labelled problems found": describe_rate(lens.labels_found),
        "Validator's false alarms": describe_rate(lens.validator_false_alarms)
        if lens.validator_false_alarms.sample
        else "",
        "Insufficient evidence": f"{describe_rate(lens.insufficient_evidence)} of the runs that lacked nothing",
        "Questions asked": str(lens.questions_asked),
        "Validated novel findings": f"{lens.validated_novel_findings}{each}",
    }


def _conclusion(evaluation: Evaluation, failed: int) -> str:
    subject = f"{evaluation.subject.name} on {evaluation.subject.model}"
    if evaluation.verdict == "incomplete":
        return (
            f"INCOMPLETE: calls failed in {count(len(evaluation.outages), 'run')}, so {subject} has no verdict and no "
            "gate record. `lensgate doctor` checks the model."
        )
    total = len(evaluation.criteria)
    cautions = series(evaluation.cautions) if evaluation.cautions else ""
    if failed:
        return f"FAIL: {subject} misses {failed} of {total} criteria." + (f" Also, {cautions}." if cautions else "")
    if cautions:
        return f"PASS, BUT {cautions}. {subject} meets every criterion, but do not rely on it as a gate."
    return f"PASS: {subject} meets every criterion."
