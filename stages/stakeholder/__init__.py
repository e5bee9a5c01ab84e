"""The stakeholder lenses' steps."""
