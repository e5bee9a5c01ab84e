"""The voting panel's types and arithmetic."""
