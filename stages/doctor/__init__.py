"""Trying a model before it is trusted."""
