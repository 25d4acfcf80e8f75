"""The double oracle method, for games that are too large to list."""
