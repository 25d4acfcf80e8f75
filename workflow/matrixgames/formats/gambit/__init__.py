"""Gambit's .nfg and .efg files."""
