"""From a grid to the table of each player, or the one table of both.

A layout has `read`, for when --layout names it. All but the matrix also have `recognised`, which gives the
tables only if the grid can be nothing else, and a notice that names the option if it might be.
"""
