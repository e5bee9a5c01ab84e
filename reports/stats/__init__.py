"""Statistics and query results, as text, JSON, CSV or a page."""
