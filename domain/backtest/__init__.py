"""The rules of a backtest: which commits are its cases, and how their reviews are scored."""
