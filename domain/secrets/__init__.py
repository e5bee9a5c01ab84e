"""What secrets look like. Each module finds one family and yields the spans to mask."""
