"""Formulas as figures: curves in one parameter, and maps in two."""
