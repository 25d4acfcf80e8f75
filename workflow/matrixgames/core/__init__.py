"""Exact numbers, algebra, limits and errors. Everything else builds on these."""
