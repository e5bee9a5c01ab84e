"""Renderers that turn results into text, one module for each format."""
