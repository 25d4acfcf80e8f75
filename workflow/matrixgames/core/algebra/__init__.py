"""Exact algebra in parameters: polynomials, their quotients and their real roots."""
