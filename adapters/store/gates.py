"""Gate records: the user's in `<home>/gates`, and those that ship in `lenses/gates`."""

import json
import re
from importlib.resources import files
from pathlib import Path

from lensgate.adapters.store.home import home, write_private
from lensgate.domain.base import digest
from lensgate.domain.errors import StoreError
from lensgate.domain.evaluation.records import GateRecord, RecordSource
from lensgate.domain.evaluation.result import Evaluation

VERSION = 1


def save_record(evaluation: Evaluation) -> Path:
    """Save a gate record, replacing the one for the same subject, so that a lucky run cannot hide a later failure."""
    subject = evaluation.subject
    corpus = "" if subject.builtin_corpus else subject.corpus_digest
    models = json.dumps(subject.models, sort_keys=True)
    key = digest(subject.kind, subject.name, subject.version, models, corpus, str(subject.surrounding_tokens), length=8)
    readable = re.sub(r"[^a-z0-9]+", "-", f"{subject.name} {subject.model.rpartition('/')[2]}".lower())
    path = home() / "gates" / f"{readable[:100].strip('-')}-{key}.json"
    write_private(path, evaluation.model_dump_json(indent=2).encode() + b"\n")
    return path


def shipped_folder() -> Path:
    return Path(str(files("lensgate.lenses") / "gates"))


def read_records(*, shipped_only: bool = False) -> tuple[list[GateRecord], list[str]]:
    """Return the gate records, and a notice for each unusable file."""
    folders: dict[RecordSource, Path] = {"shipped": shipped_folder()}
    if not shipped_only:
        folders["yours"] = home() / "gates"
    records, notices = [], []
    for source, folder in folders.items():
        for path in sorted(folder.glob("[!.]*.json")):
            try:
                records.append(GateRecord(source, _read(path)))
            except StoreError as error:
                notices.append(str(error))
    return records, notices


def _read(path: Path) -> Evaluation:
    try:
        stored = json.loads(path.read_bytes())
        if stored["schema_version"] > VERSION:
            raise StoreError(f"The gate record {path} comes from a newer lensgate.", "Upgrade to see it.")
        evaluation = Evaluation.model_validate(stored)
    except (OSError, ValueError, KeyError, TypeError, RecursionError):
        raise StoreError(f"The gate record {path} cannot be read.", "Delete it, and run `lensgate eval`.") from None
    if evaluation.verdict == "incomplete":
        raise StoreError(f"{path} records an outage, which says nothing about a model.", "Delete it.")
    return evaluation
