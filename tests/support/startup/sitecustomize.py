"""On the path of the Prefect processes that tests start. Otherwise each spends a third of its loading on sweeps."""

from lensgate.adapters.garbage import tune_gc

tune_gc(long_lived=True)
