"""What a panel would have decided without one of its lenses."""

from collections.abc import Sequence

from lensgate.domain.voting.findings import Vote
from lensgate.domain.voting.gate import Gate
from lensgate.domain.voting.profile import Thresholds, Verdict


def verdicts(votes: Sequence[Vote], lens: str, gate: Gate) -> tuple[Verdict, Verdict] | None:
    """Return the verdict of all the votes, and that of the other lenses'. None if one failed, or there is no other."""
    if len(votes) < 2 or any(vote.keep is None for vote in votes):
        return None
    policy = Thresholds(**{level: needed and _one_fewer(needed, len(votes)) for level, needed in gate.policy})
    others = [vote for vote in votes if vote.lens != lens]
    return _verdict(votes, gate), _verdict(others, gate._replace(policy=policy))


def _one_fewer(needed: int, size: int) -> int:
    """Return the threshold for a panel with one lens fewer. A majority stays a majority, and unanimity unanimous."""
    return (size - 1) // 2 + 1 if needed == size // 2 + 1 else min(needed, size - 1)


def _verdict(votes: Sequence[Vote], gate: Gate) -> Verdict:
    if gate.policy.level(sum(bool(vote.keep) for vote in votes)) is None:
        return "discarded"
    return "blocking" if gate.blocks(votes) else "advisory"
