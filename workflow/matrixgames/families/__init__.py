"""Generators of games from their rules, one family a file."""
