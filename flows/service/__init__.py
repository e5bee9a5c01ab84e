"""The review, sweep and retention deployments, and `lensgate serve`."""
