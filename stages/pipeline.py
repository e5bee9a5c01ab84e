"""Every stage of a review, declared once. `flows/review.py` runs them, and a test holds a real run to `after`.

A stage's name is the name of its Prefect task. Only the stages with `attempts` call a model.
"""

from lensgate.domain.calls import Stage

# Before any model is called. Those with no timeout may wait for a person or for stdin.
FETCH = Stage("fetch", timeout_s=1800)
"""Update a deployment's mirror of the repository."""
PREPARE = Stage("prepare", after=(FETCH,))
"""Read the change, and the configuration of its base branch."""
ROUTE = Stage("route", after=(PREPARE,))
"""Select the stakeholder lenses: those that policy makes mandatory, and those that were asked for."""
PREFLIGHT = Stage("preflight", after=(ROUTE,))
"""Gather the context that the lenses need, ask for what is missing, and check that every model can be used."""

# The voting panel, once for each profile.
SPLIT = Stage("split", after=(PREFLIGHT,), timeout_s=300)
"""Cut the change into parts that fit the finder's model."""
FINDER_CONTEXT = Stage("context", after=(SPLIT,), timeout_s=300)
"""Read the code around a part."""
FIND = Stage("find", after=(FINDER_CONTEXT,), timeout_s=300, attempts=3)
"""Ask the finder for a part's defects, twice if it is large. Code then ties each to a line of the change."""
LOOK_UP = Stage("look-up", after=(FIND,), timeout_s=300)
"""Read the code that the finder or a voter asked for. It is then asked again, for `limits.lookup_rounds` at most."""
VOTER_CONTEXT = Stage("surroundings", after=(FIND,), timeout_s=300)
"""Read the code around each finding."""
VOTE = Stage("vote", after=(VOTER_CONTEXT,), timeout_s=180, attempts=3)
"""Ask each lens, blind to the others, whether to keep a finding."""
CARRY = Stage("carry", after=(PREFLIGHT,), timeout_s=300)
"""Place the findings that earlier reviews left open, and tell whether anything that their voters saw has changed."""
RECHECK = Stage("recheck", after=(CARRY,), timeout_s=180, attempts=3)
"""Ask each lens whether the change fixed such a finding."""

# The stakeholder panel. Each lens goes alone as far as RECONCILE.
BUNDLE = Stage("bundle", after=(PREFLIGHT,), timeout_s=300)
"""Pack the change and its context into bundles of a bounded size."""
ANALYSE = Stage("lens", after=(BUNDLE,), timeout_s=600, attempts=3)
"""Stage A: ask one lens about one bundle."""
SAFETY = Stage("safety", after=(ANALYSE,), timeout_s=180, attempts=3, reruns_if_rejected=1)
"""Ask a second model whether the lens's answer gives a method for abuse. If it does, the lens is asked afresh."""
RECONCILE = Stage("reconcile", after=(SAFETY,), timeout_s=300)
"""Stage B: cluster the lenses' findings and mark contradictions, by code."""
SYNTHESIS = Stage("synthesis", after=(RECONCILE,), timeout_s=300, attempts=3)
"""Stage C: ask how the findings of different lenses relate. It cannot add or remove one."""

# The contract panel.
JUDGE_CONTEXT = Stage("contract-context", after=(PREFLIGHT,), timeout_s=300)
"""Read the code around the change, before a check can rewrite it."""
CHECK = Stage("check", after=(JUDGE_CONTEXT,), timeout_s=60)
"""Run one of the project's checks. This timeout is added to the check's own, so that one expires first."""
JUDGE = Stage("judge", after=(CHECK,), timeout_s=300, attempts=3)
"""Ask each contract lens whether the change meets the definition of done."""

# The verdict.
CONCLUDE = Stage("decide", after=(VOTE, RECHECK, SYNTHESIS, JUDGE), timeout_s=300)
"""Apply people's decisions, account for every file, and set the outcome and the exit code, by code."""
PERSIST = Stage("store", after=(CONCLUDE,), timeout_s=300)
"""Write the events and the result."""
POST = Stage("post", after=(PERSIST,), timeout_s=1800)
"""Comment on the pull request."""

PIPELINE = tuple(stage for stage in list(globals().values()) if isinstance(stage, Stage))

# Only a backtest makes these calls, so they are no part of a review's pipeline.
PLAIN_REVIEW = Stage("plain-review", timeout_s=300, attempts=3)
"""Ask for a diff's bugs in one request, as a baseline for the panel."""
CATCH = Stage("catch", timeout_s=180, attempts=3)
"""Ask which findings describe the defect that a later commit fixed."""

LEARN = Stage("learn", timeout_s=300, attempts=3)
"""Ask for rules that explain repeated false alarms. Only `lensgate learn` makes this call."""


def diagram() -> str:
    """Return the order as a Mermaid flowchart, for the manual."""
    edges = [f"{before.name} --> {stage.name}" for stage in PIPELINE for before in stage.after]
    edges += [
        f"{stage.name} -. if rejected, {stage.reruns_if_rejected} more .-> {before.name}"
        for stage in PIPELINE
        for before in stage.after
        if stage.reruns_if_rejected
    ]
    return "\n    ".join(["flowchart TD", *edges])
