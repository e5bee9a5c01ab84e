"""Calling models: the catalog, the gateway, and one module for each provider."""
