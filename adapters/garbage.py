"""Python's cycle collector, tuned for a process that is ours alone."""

import atexit
import gc


def tune_gc(*, long_lived: bool = False) -> None:
    """Providers' libraries make most of a million lasting objects.

    Sweeping them as they load, and again at exit, would take a third of a review's CPU time. A process that lives on
    sweeps more often, or its garbage would pile up.
    """
    gc.set_threshold(200_000 if long_lived else 1_000_000)
    atexit.register(gc.freeze)
