"""How a run ends, as the Prefect server is told: identifiers, counts, error kinds and words written here."""

import traceback
from collections import Counter
from datetime import UTC, datetime
from typing import Any

from prefect.client.schemas.objects import State
from prefect.states import Completed, Failed

from lensgate.adapters.store.home import home, safe_name, write_private
from lensgate.domain.calls import CallFailed
from lensgate.domain.errors import ConfigError, ForgeError, GitError, LensgateError, StoreError, UsageError
from lensgate.domain.masking import mask
from lensgate.domain.result import ReviewResult
from lensgate.flows.context import StepTimeout
from lensgate.flows.prefect.call_failures import advice, cause, failed_calls, remedy
from lensgate.reports.content.headline import all_findings, headline

SUPERSEDED = "Superseded"
_NAMES = {"pass": "Passed", "fail": "Blocked", "incomplete": "Incomplete", "error": "Unreviewed"}
_NOTHING = "NothingToReview"
STATE_NAMES = (*_NAMES.values(), _NOTHING, SUPERSEDED, "Failed", "Invalid", "Error")
"""The states that a review ends in by itself."""

# An error's own text may quote a file name or a setting, so it only ever chooses one of these.
# test_hints.py provokes the error behind each phrase.
_BY_PHRASE = {
    "could not be fetched": "The repository could not be fetched. Check its address and the worker's git credentials.",
    "is not a git repository": "The worker has no git repository at that path.",
    "git cannot open": "git cannot open the repository at that path. Check that the worker's user owns it.",
    "is not a commit": "`base` or `head` names no commit.",
    "names more than one thing": "`base` or `head` is ambiguous. Give it in full, as in refs/heads/NAME.",
    "merge bases": "The change has several merge bases. Merge its base branch into it, or rebase it.",
    "shallow clone": "The repository at that path is a shallow clone that lacks the merge base.",
    "shares no history": "`base` and `head` have no merge base.",
    "no default branch": "The repository has no default branch. Give `base`.",
    "needs a key": "A model's key is not set on the worker.",
    "no provider's key": "No model is named, and no provider's key is set on the worker.",
    "no known price": "A cost limit is set, but a model has no known price.",
    "under way in another process": "Another process is working on this run.",
    "has no stored job": "`retry_of` is not the whole id of a run in this worker's store.",
    "reviewed another change": "`retry_of` is a review of another change than the other parameters name.",
    "Nothing would read": "No profile and no lens is selected.",
    "A parameter may not choose": "`model` may not be a command/ or local/ model. Name it in the worker's config.yaml.",
    "worker forbids": "The worker's `forbid_models` forbids `model`.",
    "review deployment is missing": "The review deployment is missing. Run `prefect deploy --all`.",
    "There is no token": "The worker has no token for the forge.",
    "known GitHub or GitLab": "The repository is on no known forge. Set GH_HOST or GITLAB_HOST on the worker.",
    "and there is none": "The repository at that path has no remote, so it has no requests.",
    "cannot be read": "The forge does not show that request. Check `pr` and the worker's token.",
    "--post needs": "`post` needs `pr`.",
    "each name a different change": "A request has its own base. Leave `base` empty.",
    "must be a commit's id": "With `pr`, `head` must be a commit's id, or empty.",
    "`head` or `pr`": "Give `head` or `pr`, to say what to review.",
}
_BY_TYPE = {
    UsageError: "The review cannot run as asked. A profile, a lens or the model may be misspelt.",
    GitError: "git failed.",
    StoreError: "The store could not be read or written.",
    ForgeError: "The forge refused a request, or could not be reached.",
    StepTimeout: "A step took too long.",
    LensgateError: "A step could not finish.",
}


def final_state(result: ReviewResult, log: str = "") -> State[Any]:
    """Return the flow run's state for a result. It is Failed exactly when a retry could close a gap.

    `log` is a sentence that says where the details are.
    """
    gaps = Counter(
        f"{gap.reason} ({', '.join(sorted(set(gap.failures)))})" if gap.failures else str(gap.reason)
        for gap in result.meta.incomplete
    )
    parts = [f"{result.outcome}, exit {result.exit_code}: {len(result.kept)} kept, {len(result.discarded)} discarded."]
    if result.outcome == "fail":
        parts.append(headline(result).text)
    if result.stakeholder:
        parts.append(f"Lens findings: {len(result.stakeholder.findings)}.")
    if gaps:
        parts.append("Gaps: " + ", ".join(f"{count} {gap}" for gap, count in sorted(gaps.items())) + ".")
    parts += sorted({advice(failure) for _, failure in failed_calls(result)})
    if any(notice.startswith("Error:") for notice in result.meta.notices):
        parts.append("It was not fully stored or posted.")
    if result.retryable:
        parts.append("Retry asks only the calls behind the gaps.")
    if result.outcome == "fail" or all_findings(result):
        parts.append(f"See the Artifacts tab, and `lensgate report {result.run_id}` for the findings.")
    message = " ".join(filter(None, [*parts, log]))
    if result.retryable:
        return Failed(message=message)
    return Completed(name=_NOTHING if result.meta.nothing_to_review else _NAMES[result.outcome], message=message)


def task_failure(error: Exception) -> str:
    """Return a failed task's message: for a model call its kind of failure, HTTP status and remedy."""
    return f"{cause(error.failure)}. {remedy(error.failure)}" if isinstance(error, CallFailed) else type(error).__name__


def explain(error: Exception) -> str:
    if isinstance(error, ConfigError):
        return f"The configuration has {len(error.problems)} problem(s)."
    said = error.message if isinstance(error, UsageError | GitError) else ""
    known = [words for phrase, words in _BY_PHRASE.items() if phrase in said]
    known += [words for kind, words in _BY_TYPE.items() if isinstance(error, kind)]
    return known[0] if known else f"lensgate crashed ({type(error).__name__}). This is a bug."


def failed_state(error: Exception, run_id: str) -> State[Any]:
    """Return the state of a run that raised, and write the error's details to the local log."""
    where = log_details(run_id, details(error))
    return Failed(name="Invalid" if isinstance(error, UsageError) else "Error", message=f"{explain(error)} {where}")


def details(error: Exception) -> str:
    return str(error) if isinstance(error, LensgateError) else "".join(traceback.format_exception(error))


def log_details(run_id: str, text: str) -> str:
    """Add what the server may not see to the run's local log. Return a sentence that says where that is."""
    name = f"logs/{safe_name(run_id)}.log"
    entry = f"{datetime.now(UTC):%Y-%m-%d %H:%M:%S}Z {mask(text)}\n".encode(errors="backslashreplace")
    try:
        before = (home() / name).read_bytes() if (home() / name).exists() else b""
        write_private(home() / name, before + entry)
    except (OSError, StoreError):
        return "The details could not be written to the worker's LENSGATE_HOME."
    return f"Details: {name} in the worker's LENSGATE_HOME."
