"""Drafting guidelines from past false alarms."""
