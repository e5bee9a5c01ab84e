"""The contract panel's I/O: its file, and the checks that it runs."""
