"""The proof that formulas are equilibria wherever they are said to be."""
