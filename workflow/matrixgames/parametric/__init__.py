"""The search for solutions as formulas in a game's parameters."""
