"""lensgate beside PR-Agent, on the same generated diffs and one instant loopback model: `make bench`."""
