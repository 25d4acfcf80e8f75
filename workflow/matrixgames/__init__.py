"""Exact, checkable solutions of two-player games.

>>> import matrixgames as mg
>>> solution = mg.solve([[3, -1], [-2, 1]])
>>> solution.value, solution.row
(Fraction(1, 7), (Fraction(3, 7), Fraction(4, 7)))
>>> mg.solve("poker", parameters={"cards": 3}).value
Fraction(-1, 18)

To make a game:    game, read, tree (with move and chance), states (with goto and simultaneous), implicit
To solve it:       solve, equilibria, solve_many, formulas
To ask about it:   evaluate, undominated, play
To show it:        explain, draw, write

The help of each has an example, and docs/library.md is the guide.
"""

import lazy_loader

# The public names are listed in `__init__.pyi`. Each is loaded on first use, so that the import is quick.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
