"""Code review through independent lenses."""
