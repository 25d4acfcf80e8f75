"""All the optimal strategies of a constant-sum game: their ranges, and the one of greatest entropy."""
