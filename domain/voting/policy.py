"""From a policy's rules to the number of keep votes that each level needs."""

import math
from collections.abc import Mapping
from fractions import Fraction
from itertools import pairwise
from typing import Literal, NamedTuple

from lensgate.domain.text import suggest
from lensgate.domain.voting.profile import LEVELS, Level, Thresholds

DEFAULT_POLICY: Mapping[str, object] = {"high": "unanimous", "medium": "majority", "low": "off"}
NAMED_RULES = ("unanimous", "majority", "any", "off")
VOTES_KEYS = ("minVotes", "min_votes")
RATIO_KEYS = ("minRatio", "min_ratio")

_ANY_RULE = "Use unanimous, majority, any, off, {minVotes: k} or {minRatio: r}."


class PolicyFault(NamedTuple):
    level: str
    """Empty when the policy as a whole is at fault."""
    message: str
    remedy: str


class PolicyError(ValueError):
    def __init__(self, faults: list[PolicyFault]) -> None:
        super().__init__("; ".join(fault.message for fault in faults))
        self.faults = faults


def resolve_policy(rules: Mapping[str, object], lenses: int) -> Thresholds:
    """Return the votes that each level needs. Raises PolicyError with every fault."""
    faults = [PolicyFault(key, "This is not a level.", suggest(key, LEVELS)) for key in rules if key not in LEVELS]
    needed: dict[str, int | None] = {}
    for level in LEVELS:
        if level not in rules:
            faults.append(PolicyFault(level, "This level has no rule.", "Name all three levels; `off` disables one."))
            continue
        try:
            needed[level] = _threshold(rules[level], lenses)
        except ValueError as error:
            faults.append(PolicyFault(level, *error.args))
    enabled = [(level, votes) for level, votes in needed.items() if votes is not None]
    for (upper, more), (lower, fewer) in pairwise(enabled):
        if fewer > more:
            message = f"{lower} needs {fewer} votes, but {upper} needs only {more}."
            faults.append(PolicyFault(lower, message, "A lower level may not need more votes than a higher one."))
    if len(needed) == len(LEVELS) and not enabled:
        faults.append(PolicyFault("", "All three levels are off, so no finding could be kept.", "Enable at least one."))
    if faults:
        raise PolicyError(faults)
    return Thresholds(**needed)


def policy_warnings(policy: Thresholds, fail_on: Level | Literal["none"]) -> list[str]:
    enabled = {level: getattr(policy, level) for level in policy.enabled}
    warnings = [
        f"{upper} and {lower} both need {votes} {'vote' if votes == 1 else 'votes'}, so no finding is graded {lower}."
        for (upper, votes), (lower, same) in pairwise(enabled.items())
        if votes == same
    ]
    if fail_on != "none" and fail_on not in enabled:
        above = [level for level in LEVELS[: LEVELS.index(fail_on)] if level in enabled]
        effect = f"only {' and '.join(above)} findings fail" if above else "no finding can fail"
        warnings.append(f"fail_on is {fail_on}, but that level is off, so {effect} the review.")
    return warnings


def _threshold(rule: object, lenses: int) -> int | None:
    """Return the votes that a rule needs, or None for `off`. Raises ValueError(message, remedy)."""
    if rule is False:
        return None
    if isinstance(rule, str):
        named = dict(zip(NAMED_RULES, (lenses, lenses // 2 + 1, 1, None), strict=True))
        if rule.lower() in named:
            return named[rule.lower()]
        raise ValueError(f"`{rule}` is not a rule.", _ANY_RULE)
    if not isinstance(rule, Mapping) or not rule:
        raise ValueError("This is not a rule.", _ANY_RULE)
    for key in rule:
        if key not in VOTES_KEYS + RATIO_KEYS:
            raise ValueError(f"`{key}` is not a rule.", suggest(key, VOTES_KEYS + RATIO_KEYS))
    if len(rule) > 1:
        raise ValueError(f"One rule cannot have both {' and '.join(rule)}.", "Keep one of them.")
    ((key, value),) = rule.items()
    if key in RATIO_KEYS:
        return math.ceil(_ratio(key, value) * lenses)
    if type(value) is not int or not 1 <= value <= lenses:
        raise ValueError(f"{key} is {_shown(value)}.", f"Use an integer from 1 to {lenses}, the number of lenses.")
    return value


def _ratio(key: str, value: object) -> Fraction:
    # From the decimal text: as floats, 0.28 * 25 is a little over 7.
    if isinstance(value, int | float) and not isinstance(value, bool) and math.isfinite(value):
        ratio = Fraction(str(value))
        if 0 < ratio <= 1:
            return ratio
    raise ValueError(f"{key} is {_shown(value)}.", "Use a number above 0 and at most 1.")


def _shown(value: object) -> str:
    return f"the text {value!r}" if isinstance(value, str) else str(value).lower()
