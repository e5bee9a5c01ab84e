"""Reading the configuration: where it comes from, what it may say, and how its sources merge."""
