"""Zero-sum games that are too large to list, and are given by their payoffs and best replies."""
