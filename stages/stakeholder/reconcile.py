"""Stage B: relating the findings of different lenses, with no model and whatever their order."""

from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import NamedTuple

from lensgate.domain.base import digest
from lensgate.domain.stakeholder.findings import Cluster, Contradiction, LensFinding
from lensgate.stages.stakeholder.filter_findings import rank

_OPPOSITES = ({"ADD", "REMOVE"}, {"ENABLE", "DISABLE"}, {"ALLOW", "DENY"}, {"RETAIN", "DELETE"}, {"REQUIRE", "RELAX"})
_TAGS = ("SHARED_EVIDENCE", "MULTI_LENS", "EVIDENCE_CLUSTER")


class Reconciled(NamedTuple):
    findings: tuple[LensFinding, ...]
    clusters: tuple[Cluster, ...]
    contradictions: tuple[Contradiction, ...]


def reconcile(findings: Iterable[LensFinding]) -> Reconciled:
    """Cluster findings by evidence and mark contradictions. Shared evidence does not raise a finding's weight."""
    ranked = sorted(findings, key=rank)
    groups = _grouped(ranked, "evidence_key")
    clusters = tuple(_cluster(members) for members in groups if len({each.lens for each in members}) > 1)
    contradictions = _contradictions(ranked)
    cluster_of = {member: cluster.cluster_id for cluster in clusters for member in cluster.finding_ids}
    contradicted = {member for contradiction in contradictions for member in contradiction.finding_ids}
    marked = tuple(
        each.model_copy(
            update={
                "evidence_cluster_id": cluster_of.get(each.finding_id),
                "contradiction": each.finding_id in contradicted,
            }
        )
        for each in ranked
    )
    return Reconciled(marked, clusters, contradictions)


def _grouped(findings: Sequence[LensFinding], field: str) -> Iterable[list[LensFinding]]:
    groups: dict[str, list[LensFinding]] = {}
    for finding in findings:
        groups.setdefault(getattr(finding, field), []).append(finding)
    return groups.values()


def _cluster(members: Sequence[LensFinding]) -> Cluster:
    key = members[0].evidence_key
    return Cluster(
        cluster_id=f"cluster-{digest(key, length=8)}",
        evidence_key=key,
        finding_ids=tuple(each.finding_id for each in members),
        lenses=tuple(sorted({each.lens for each in members})),
        tags=(*_TAGS, "CONTRADICTION") if _contradictions(members) else _TAGS,
        converges=len({(each.remediation_key, each.remediation_effect) for each in members}) == 1,
    )


def _contradictions(findings: Sequence[LensFinding]) -> tuple[Contradiction, ...]:
    return tuple(
        Contradiction(
            control_or_asset=one.control_or_asset,
            finding_ids=(one.finding_id, other.finding_id),
            effects=(one.remediation_effect, other.remediation_effect),
        )
        for members in _grouped(findings, "control_or_asset")
        for one, other in combinations(members, 2)
        if {one.remediation_effect, other.remediation_effect} in _OPPOSITES
    )
