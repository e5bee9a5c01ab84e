"""Evaluations, gate records and checkups, as text."""
