"""The deterministic pass."""

from lensgate.adapters.contract.process import GRACE_S
from lensgate.domain.calls import Stage
from lensgate.domain.contract.result import CheckResult
from lensgate.domain.contract.terms import Check


def check_stage(check: Check) -> Stage:
    """The check's own timeout always comes first, and gives a result. The step's would end the review."""
    return Stage("check", timeout_s=check.timeout + 30 * GRACE_S)


def not_run(check: Check, why: str) -> CheckResult:
    return CheckResult(name=check.name, required=check.required, status="not_run", note=why)
