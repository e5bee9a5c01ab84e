"""What a report says, and in which order. The formats only lay it out, and they alone escape it."""
