"""The steps of a review as plain typed functions, with their prompts beside them."""
