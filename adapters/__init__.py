"""All I/O: git, configuration, model providers, the store and forges."""
