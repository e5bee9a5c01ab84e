"""What lensgate keeps under its home folder."""
