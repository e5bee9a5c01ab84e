"""The built-in profiles, and the examples that `lensgate init` writes."""
