"""Games as exact data: matrices, trees, games of states, and games that are kept as their rules.

`game` says what every kind can do, and `kinds` lists them. `inputs` makes games from Python objects, and
`templates` holds those whose numbers are formulas.
"""
