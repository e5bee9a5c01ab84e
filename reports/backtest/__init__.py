"""Reports of a backtest."""
