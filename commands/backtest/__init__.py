"""`lensgate backtest`: review past commits as they were, and count the escaped bugs that would have been caught."""
