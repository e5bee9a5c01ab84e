"""One renderer for each format, all from the one result model."""
