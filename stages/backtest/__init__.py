"""The two requests that only a backtest makes."""
