"""Payoff tables as people keep them, read in three steps.

1. One of `sources` cuts the file into a `Grid` of cells, and `kinds` classifies each cell once.
2. Each of `layouts` offers a reading of the grid, or nothing.
3. `reading` chooses among the offers, names the rival, and says how the table was read.

Words such as "Total" may prompt a notice, or confirm what the numbers show. No list of people's or moves'
names decides anything.
"""
