"""Building a lens's bundles from the change and its context, never from any panel's findings."""

from collections.abc import Sequence
from dataclasses import dataclass

from lensgate.adapters.code.reader import CodeReader
from lensgate.domain.calls import ModelEndpoint
from lensgate.domain.job import Job
from lensgate.domain.result import CoverageStatus
from lensgate.domain.stakeholder.bundle import MAX_BUNDLE_BYTES, Bundle, BundleItem, ManifestEntry
from lensgate.domain.stakeholder.context import optional_items, required_items
from lensgate.domain.stakeholder.lens import CONTEXT_FIELDS, StakeholderLens
from lensgate.domain.stakeholder.plan import ContextItem, Selection, StakeholderPlan
from lensgate.domain.stakeholder.result import Omission
from lensgate.stages.stakeholder import packing
from lensgate.stages.stakeholder.analyse import lens_request
from lensgate.stages.stakeholder.packing import BundleBuilder, BundleError, cost, size
from lensgate.stages.stakeholder.route import role_endpoint

_FRAME_BYTES = 700
"""A bundle's own fields, or a request's tags and notes."""
_DIFF_SHARE = 0.75
"""The rest is held back for the code around the diff, without which every control looks missing."""


@dataclass(frozen=True)
class LensBundles:
    bundles: tuple[Bundle, ...]
    read: dict[str, CoverageStatus]
    omissions: tuple[Omission, ...]
    """All of them. A bundle lists as many as it has room for, and counts the rest."""


def bundles_or_error(
    job: Job, plan: StakeholderPlan, selection: Selection, code: CodeReader
) -> LensBundles | BundleError:
    """Return the error rather than raise it, which would fail the task and carry file names to a Prefect server."""
    try:
        return build_bundles(job, selection, plan.context, role_endpoint(job, selection.lens.lens), code)
    except BundleError as error:
        return error


def build_bundles(
    job: Job, selection: Selection, context: Sequence[ContextItem], endpoint: ModelEndpoint, code: CodeReader
) -> LensBundles:
    """Build a lens's bundles, or raise `BundleError` if what it must see does not fit or is missing."""
    lens = selection.lens
    required, optional = required_items(lens), optional_items(lens)
    own = [item for item in context if item.name in required + optional]
    absent = tuple(name for name in optional if all(item.name != name for item in own))
    fields = {item.name: item.text for item in own if item.name in CONTEXT_FIELDS and item.name in required}
    needed = [packing.artifact_item(item) for item in own if item.name in required and item.name not in fields]
    extras = [packing.artifact_item(item) for item in own if item.name not in required]
    extras += packing.background_items(job.change, job.config.guidelines)

    limit = _limit(lens, endpoint)
    for_omissions = max(300, limit // 40)
    free = limit - _FRAME_BYTES - for_omissions - sum(map(cost, needed)) - sum(map(size, absent))
    free -= sum(2 * size(name) + size(text) + 80 for name, text in fields.items())
    if free <= 0:
        raise BundleError(f"The lens's prompt and required artifacts alone fill all that {endpoint.model} can be sent.")
    packed = packing.pack(job.change.revealing(set(selection.mandated_files)), selection, int(free * _DIFF_SHARE))

    provenance = {item.name: item.provenance for item in own}
    omissions = dict.fromkeys(packed.omissions)
    bundles = []
    for part, builder in enumerate(packed.builders, 1):
        builder.room += free - int(free * _DIFF_SHARE)
        left_out = [
            Omission(name=item.name, path=item.path, reason=packing.NO_ROOM)
            for item in _surroundings(job, lens, builder, code) + extras
            if not builder.take(item)
        ]
        omissions |= dict.fromkeys(left_out)
        evidence = (*needed, *builder.items)
        manifest = [ManifestEntry(name=name, source="context", provenance=provenance[name]) for name in fields]
        manifest += [
            ManifestEntry(
                name=item.name,
                source=item.source,
                path=item.path,
                provenance=provenance[item.name] if item.source == "artifact" else None,
            )
            for item in evidence
        ]
        bundle = Bundle(
            run_id=job.run_id,
            lens=lens.lens,
            created_at=job.created_at,
            part=part,
            parts=len(packed.builders),
            manifest=tuple(manifest),
            context=fields,
            required_missing=selection.missing,
            optional_missing=absent,
            evidence=evidence,
            omissions=_abridged(left_out + packed.omissions, for_omissions + builder.room),
        )
        bundles.append(bundle)
    return LensBundles(tuple(bundles), packed.read, tuple(omissions))


def _limit(lens: StakeholderLens, endpoint: ModelEndpoint) -> int:
    """Return a bundle's limit in bytes, sized for the longer request that follows an unsafe answer."""
    return min(MAX_BUNDLE_BYTES, 3 * lens_request(lens, (), endpoint, again=True).room(endpoint))


def _surroundings(job: Job, lens: StakeholderLens, builder: BundleBuilder, code: CodeReader) -> list[BundleItem]:
    paths = {item.path for item in builder.items}
    files = [file for file in job.change.readable if file.path in paths]
    # A fifth of the bytes is about 60% of the room in tokens, which leaves some for the optional artifacts.
    budget = min(2 * job.config.limits.surrounding_tokens, builder.room // 5)
    return [packing.excerpt_item(excerpt) for excerpt in code.for_change(files, budget, hints=lens.code_hints)]


def _abridged(omissions: Sequence[Omission], room: int) -> tuple[Omission, ...]:
    room -= 120  # For the count of the rest.
    for index, omission in enumerate(omissions):
        room -= size(omission.model_dump_json()) + size(omission.path or "")
        if room < 0:
            rest = Omission(name=f"{len(omissions) - index} more items", reason="left out, and too many to list")
            return (*omissions[:index], rest)
    return tuple(omissions)
