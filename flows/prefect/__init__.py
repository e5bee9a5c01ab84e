"""Running the steps as Prefect tasks, and a Prefect server of our own."""
