"""The places that tasks go to."""
