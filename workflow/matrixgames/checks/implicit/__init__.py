"""The check of a game that is too large to list."""
