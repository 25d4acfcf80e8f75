"""Optimal strategies of zero-sum and constant-sum games, by linear programming. Start at `optimum`."""
