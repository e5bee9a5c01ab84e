"""Tune Python's garbage collector in a process that lensgate owns."""

import atexit
import gc


def tune_gc(*, long_lived: bool = False) -> None:
    """Collect garbage less often, and not at exit.

    Providers' libraries create nearly a million lasting objects, and scanning them would take a third of a review's
    CPU time. A long-lived process collects more often, to bound its memory.
    """
    gc.set_threshold(200_000 if long_lived else 1_000_000)
    atexit.register(gc.freeze)
