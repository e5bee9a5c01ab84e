"""The built-in lenses, one file each."""
