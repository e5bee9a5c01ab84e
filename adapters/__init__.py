"""Access to git, configuration files, model providers, the store and forges."""
