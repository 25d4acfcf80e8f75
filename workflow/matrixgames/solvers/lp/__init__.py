"""Linear programming with exact answers: floating point finds a basis, and exact arithmetic confirms it.

`models` states the textbook programs in Pyomo, and `highs` solves programs in floats. `exact_simplex`
makes such a solution exact, and `polyhedron` joins those steps. Small programs skip floating point
and are solved on a `tableau` of integers.
"""
