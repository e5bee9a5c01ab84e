"""Find, validate and merge the configuration."""
