"""The stakeholder lenses' types and rules."""
