"""`lensgate serve`."""

from typing import Annotated

import typer


def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, help="On 127.0.0.1. 0 takes any that is free.")] = 4200,
    max_runs: Annotated[int, typer.Option(min=1, metavar="N", help="How many runs may be under way at once.")] = 4,
) -> None:
    """Run a Prefect server and its UI on this machine, with the review, sweep and retention deployments."""
    from lensgate.cli.console import emit, say
    from lensgate.cli.running import until_interrupted
    from lensgate.flows.prefect.settings import on_side_thread
    from lensgate.flows.service.serve import serve as run

    def ready(url: str) -> None:
        emit(url)
        say(f"Serving review, sweep and retention. Open {url} and choose Deployments. Ctrl-C stops everything.")
        say(f"To see reviews from the command line there too: export PREFECT_API_URL={url}/api")

    say("Starting the Prefect server…")
    until_interrupted(on_side_thread(run(port, max_runs, ready)))
