"""A lens's gate records, for `lenses describe`."""

from collections.abc import Sequence

from lensgate.domain.evaluation.records import GateRecord
from lensgate.reports.content.words import series
from lensgate.reports.safe import one_line

_NEVER_RUN = "run on no capable model, so the lens's precision is unmeasured"


def gate_summary(records: Sequence[GateRecord], lens: str, version: str) -> str:
    if not records:
        return _NEVER_RUN
    current = (record.evaluation for record in records if not record.is_stale(lens, version))
    passed = sorted({each.subject.model for each in current if each.verdict == "pass"})
    return f"passed by {series(passed)}" if passed else "no capable model has passed it with this version of the lens"


def record_line(record: GateRecord, lens: str, version: str) -> str:
    evaluation, subject = record.evaluation, record.evaluation.subject
    missed = [each.id for each in evaluation.criteria if each.verdict != "pass"]
    corpus = "the built-in corpus" if subject.builtin_corpus else f"the corpus {subject.corpus}"
    parts = [
        f"{subject.model} {'failed' if missed else 'passed'} on {evaluation.date:%Y-%m-%d}",
        f" in the {subject.name} profile" * (subject.kind == "profile"),
        f" ({', '.join(missed)})" * bool(missed),
        f", with lens version {subject.lens_versions[lens][:12]} and {corpus} ({subject.corpus_digest})",
        ", without surrounding code" * (not subject.surrounding_tokens),
        ". STALE: the lens has changed since." if record.is_stale(lens, version) else ".",
    ]
    return one_line("".join(parts))


def record_row(record: GateRecord, lens: str, version: str) -> dict[str, object]:
    kept = record.evaluation.model_dump(mode="json", include={"date", "subject", "criteria", "verdict"})
    return {"source": record.source, "stale": record.is_stale(lens, version), **kept}
