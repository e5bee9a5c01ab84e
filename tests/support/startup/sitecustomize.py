"""On the path of the Prefect processes that tests start. Otherwise each spends a third of its loading on sweeps."""

from lensgate.adapters.garbage import collect_seldom

collect_seldom(long_lived=True)
