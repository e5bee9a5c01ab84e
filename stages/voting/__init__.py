"""The voting panel's steps: find, then vote."""
