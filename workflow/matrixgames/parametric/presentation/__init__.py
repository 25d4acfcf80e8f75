"""Formulas for people: as blocks, which any writer takes, as records, and as points to draw."""
