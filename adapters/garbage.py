"""Python's cycle collector, tuned for a process that is ours alone and ends with its review."""

import atexit
import gc


def collect_seldom() -> None:
    """Providers' libraries make most of a million lasting objects.

    Sweeping them as they load, and again at exit, would take a third of a review's CPU time.
    """
    gc.set_threshold(1_000_000)
    atexit.register(gc.freeze)
