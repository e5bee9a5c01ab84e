"""What must hold before Prefect is imported, and for as long as it runs."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import chdir, contextmanager

from lensgate.adapters.store.home import home

NO_TELEMETRY = {
    "DO_NOT_TRACK": "1",
    "PREFECT_SERVER_ANALYTICS_ENABLED": "false",
    "PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY": "false",
    "PREFECT_TELEMETRY_ENABLE_RESOURCE_METRICS": "false",
}


@contextmanager
def prefect_isolated() -> Iterator[None]:
    """Leave the working directory, which may be the reviewed repository.

    Prefect reads `.env`, `prefect.toml` and `pyproject.toml` there, and starts its temporary server with `python -m`,
    which would import the repository's modules.
    """
    os.environ.update(NO_TELEMETRY, LENSGATE_HOME=str(home()))
    os.environ.setdefault("PREFECT_LOGGING_LEVEL", "CRITICAL")
    if not os.environ.get("PREFECT_API_URL"):
        os.environ.setdefault("PREFECT_HOME", str(home() / "prefect"))
        os.environ.setdefault("PREFECT_SERVER_EPHEMERAL_ENABLED", "true")
        os.environ.setdefault("PREFECT_SERVER_EPHEMERAL_STARTUP_TIMEOUT_SECONDS", "180")
    with tempfile.TemporaryDirectory(prefix="lensgate-") as empty, chdir(empty):
        yield
