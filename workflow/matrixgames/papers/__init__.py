"""The tables of the two papers, and their comparison with what is printed."""
