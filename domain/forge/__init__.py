"""Pull requests, and the rules for what is posted on them and read from them."""
