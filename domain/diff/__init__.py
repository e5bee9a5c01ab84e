"""Unified diffs: from text to one masked `FileChange` for each path."""
