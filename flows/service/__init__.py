"""lensgate on a Prefect server: the deployed flows, and what they share with `--engine prefect`."""
