"""Run a contract check, capture its output, and store its result with the run."""

import json
import re
import subprocess
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

from lensgate.adapters.processes import run_process
from lensgate.adapters.store.home import write_private
from lensgate.domain.base import digest
from lensgate.domain.contract.result import CheckResult
from lensgate.domain.contract.terms import Check
from lensgate.domain.errors import StoreError
from lensgate.domain.masking import mask

GRACE_S = 2.0
"""How long a check has to clean up after SIGTERM."""
MAX_OUTPUT_MIB = 64
HEAD_CHARS = 2000
TAIL_CHARS = 6000
SCHEMA_VERSION = 1

# Far more is held than is shown, so that a secret is masked whole before any cut can split it.
_HELD_BYTES = 64 * 1024
_ESCAPE = re.compile(r"\x1b\[[0-?]{0,64}[ -/]{0,8}[@-~]")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f]")


async def run_check(check: Check, folder: Path, environment: Mapping[str, str], secrets: Sequence[str]) -> CheckResult:
    result = CheckResult(name=check.name, required=check.required, status="could_not_start")
    command = ("/bin/sh", "-c", check.command) if isinstance(check.command, str) else check.command
    started = time.monotonic()
    captured = CapturedOutput()
    try:
        code, timed_out = await run_process(
            command,
            lambda _, data: captured.add(data),
            timeout_s=check.timeout,
            grace_s=GRACE_S,
            cwd=folder,
            env={**environment, "PWD": str(folder)},
            stdin=subprocess.DEVNULL,
            stderr=subprocess.STDOUT,
        )
    except (OSError, ValueError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        return result.model_copy(update={"note": mask(f"{command[0]}: {cause}")})
    ending: dict[str, object]
    if timed_out:
        ending = {"status": "timed_out", "note": f"it was ended after {check.timeout:g} s"}
    elif captured.over_limit:
        ending = {"status": "failed", "note": f"it was ended for writing more than {MAX_OUTPUT_MIB} MiB"}
    else:
        ending = {"status": "passed" if code == 0 else "failed", "exit_code": code}
    output = captured.text(dict.fromkeys(secrets, "[MASKED:credential]") | {f"{folder}/": "", str(folder): "."})
    return result.model_copy(update={**ending, "output": output, "duration_s": round(time.monotonic() - started, 3)})


class CapturedOutput:
    """The start and the end of a check's output."""

    def __init__(self) -> None:
        self.size = 0
        self._head = bytearray()
        self._tail = bytearray()

    @property
    def over_limit(self) -> bool:
        return self.size > MAX_OUTPUT_MIB << 20

    def add(self, data: bytes) -> bool:
        """Record the bytes, and return whether the check has now written too much."""
        self.size += len(data)
        room = _HELD_BYTES - len(self._head)
        self._head += data[:room]
        self._tail += data[room:]
        del self._tail[:-_HELD_BYTES]
        return self.over_limit

    def text(self, replacements: Mapping[str, str]) -> str:
        if self.size > 2 * _HELD_BYTES:
            head, tail = _clean(self._head, replacements), _clean(self._tail, replacements)
        else:
            head = tail = _clean(self._head + self._tail, replacements)
            if len(head) <= HEAD_CHARS + TAIL_CHARS:
                return head
        return f"{head[:HEAD_CHARS]}\n[… the middle of the output is left out …]\n{tail[-TAIL_CHARS:]}"


def _clean(data: bytearray, replacements: Mapping[str, str]) -> str:
    text = _ESCAPE.sub("", data.decode(errors="replace"))
    for old, new in replacements.items():
        text = text.replace(old, new)
    return mask(_CONTROL.sub("", text.replace("\r\n", "\n").replace("\r", "\n"))).strip("\n")


def _result_path(run_folder: Path, check: Check) -> Path:
    return run_folder / "checks" / f"{digest(check.name, json.dumps(check.command), length=16)}.json"


def store_check_result(run_folder: Path, check: Check, result: CheckResult) -> None:
    stored = {"schema_version": SCHEMA_VERSION, "result": result.model_dump(mode="json")}
    write_private(_result_path(run_folder, check), json.dumps(stored).encode())


def load_check_result(run_folder: Path, check: Check) -> CheckResult | None:
    """Return the stored result, or None. A damaged one raises, as a rerun would give a failure a second chance."""
    path = _result_path(run_folder, check)
    try:
        stored = json.loads(path.read_bytes())
        if stored["schema_version"] > SCHEMA_VERSION:
            raise StoreError(f"{path} was written by a newer lensgate.", "Upgrade lensgate to retry this run.")
        return CheckResult.model_validate(stored["result"])
    except FileNotFoundError:
        return None
    except (OSError, ValueError, KeyError, TypeError):
        message = f"The result of the check {check.name} in {path} is unreadable."
        raise StoreError(message, "Start a new review.") from None
