"""The runtime order. The only layer that knows Prefect."""
