"""Worked solutions, written from checked results in the order of a textbook."""
