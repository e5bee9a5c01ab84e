"""A lens's gate records, for `lenses describe`."""

from collections.abc import Sequence

from lensgate.domain.evaluation.records import GateRecord, passing_evaluations
from lensgate.domain.evaluation.result import Evaluation
from lensgate.reports.content.words import series
from lensgate.reports.safe import one_line

_NEVER_RUN = "run on no capable model, so the lens's precision is unmeasured"


def gate_summary(records: Sequence[GateRecord], lens: str, version: str) -> str:
    if not records:
        return _NEVER_RUN
    if passed := [each.subject.model + _cautions(each) for each in passing_evaluations(records, lens, version)]:
        return one_line(f"passed by {series(passed)} on the built-in corpus")
    return "no capable model has passed it on the built-in corpus, as the lens is now set up"


def record_line(record: GateRecord, lens: str, version: str) -> str:
    evaluation, subject = record.evaluation, record.evaluation.subject
    missed = [each.id for each in evaluation.criteria if each.verdict != "pass"]
    corpus = "the built-in corpus" if subject.builtin_corpus else f"the corpus {subject.corpus}"
    changed = "lens" if record.lens_changed(lens, version) else "profile"
    parts = [
        f"{subject.model} {'failed' if missed else 'passed'} on {evaluation.date:%Y-%m-%d}",
        f" in the {subject.name} profile" if subject.kind == "profile" else "",
        f" ({', '.join(missed)})" if missed else _cautions(evaluation),
        f", with lens version {subject.lens_versions[lens][:12]} and {corpus} ({subject.corpus_digest})",
        "" if subject.surrounding_tokens else ", without surrounding code",
        f". STALE: the {changed} has changed since." if record.is_stale(lens, version) else ".",
    ]
    return one_line("".join(parts))


def record_row(record: GateRecord, lens: str, version: str) -> dict[str, object]:
    kept = record.evaluation.model_dump(mode="json", include={"date", "subject", "criteria", "verdict", "cautions"})
    return {"source": record.source, "stale": record.is_stale(lens, version), **kept}


def _cautions(evaluation: Evaluation) -> str:
    return f" (but {series(evaluation.cautions)})" if evaluation.cautions else ""
