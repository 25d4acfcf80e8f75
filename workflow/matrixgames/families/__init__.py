"""Games made from parameters: the built-in families, a user's own function, or a file with formulas.

Each built-in family has a module, and `registry` lists them. `sources` opens all three kinds alike.
"""
