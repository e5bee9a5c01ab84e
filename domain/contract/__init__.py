"""The contract panel's types and rules."""
