"""The `retention` deployment: remove from the store what is past its time."""

from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from typing import Any

from prefect.client.schemas.objects import State
from prefect.runtime import flow_run
from prefect.states import Completed, Failed

from lensgate.adapters.config.load import load_local
from lensgate.adapters.mirror import prune_mirrors
from lensgate.adapters.store.answers import prune_cache
from lensgate.adapters.store.bundles import remove_abandoned_bundles
from lensgate.adapters.store.claims import is_claimed, prune_claims
from lensgate.adapters.store.home import as_store_error, home
from lensgate.adapters.store.pruning import prune_events
from lensgate.adapters.store.runs import prune_runs, run_folder
from lensgate.domain.calls import Stage
from lensgate.flows.prefect.server import SERVER_LOG
from lensgate.flows.prefect.states import details, explain, log_details
from lensgate.flows.prefect.tasks import TrackedEngine
from lensgate.flows.service.parameters import Days
from lensgate.flows.service.schedules import deployed_flow

PRUNE = Stage("prune", timeout_s=7200)


@deployed_flow("lensgate-retention")
async def retention(
    run_days: Days = 30, cache_days: Days = 30, claim_days: Days = 30, mirror_days: Days = 30
) -> State[Any]:
    """Prune the store. Events go by each project's lens_events_retention_days.

    Args:
        run_days: Keep a run's folder and log for this long after its last attempt. It can be retried until then.
        cache_days: Keep cached answers for this long.
        claim_days: Keep a claim for this long after a sweep last saw its change.
        mirror_days: Keep a mirror for this long after its last use, and for as long as a run or a claim needs it.
    """
    now = datetime.now(UTC)
    steps: dict[str, Callable[[], int]] = {
        "events": lambda: prune_events(load_local(None).lens_events_retention_days, now).removed,
        "answers": lambda: prune_cache(now - timedelta(cache_days)),
        "runs": lambda: prune_runs(now - timedelta(run_days)),
        "logs": lambda: _prune_logs(now - timedelta(run_days)),
        "bundles": remove_abandoned_bundles,
        "claims": lambda: prune_claims(now - timedelta(claim_days)),
        "mirrors": lambda: prune_mirrors(now - timedelta(mirror_days), _exists),
    }
    engine, removed, failures = TrackedEngine(), [], []
    for name, step in steps.items():
        try:
            removed.append(f"{name} {await engine.step(PRUNE, step, name)}")
        except Exception as error:  # noqa: BLE001 - the run fails below, once the others have had their turn
            failures.append(f"Could not prune {name}: {explain(error)} {log_details(flow_run.id, details(error))}")
    message = " ".join([f"Removed: {', '.join(removed) or 'nothing'}.", *failures])
    return Failed(message=message) if failures else Completed(name="Pruned", message=message)


def _exists(owner: str) -> bool:
    return run_folder(owner).is_dir() or is_claimed(owner)


def _prune_logs(older_than: datetime) -> int:
    """Remove old logs, except the server's, which it may still have open."""
    with as_store_error(home() / "logs"):
        logs = [path for path in (home() / "logs").glob("*.log") if path.name != SERVER_LOG]
        old = [path for path in logs if path.stat().st_mtime < older_than.timestamp()]
        for path in old:
            path.unlink(missing_ok=True)
    return len(old)
