"""The contract panel's steps."""
