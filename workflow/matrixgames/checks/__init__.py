"""One checker for each kind of answer, in exact arithmetic.

A checker takes the game and a solver's evidence, and raises CheckError unless that proves the answer. None
imports a solver, so these are the only modules that a reader must trust.
"""
