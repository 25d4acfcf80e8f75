"""Payoff tables and records of plays, as people keep them. docs/files.md states the rules.

1. `text`, `printed`, `workbook` or `arrow` cuts the input into a `Grid` of cells.
2. `matrix`, `blocks` or `lists` finds the labels and the payoffs in it, and `margins` the totals.
3. `payoffs` makes the game of those cells. With --records, `logs` and `records` do.

`files` joins the steps. Nothing is guessed: a file with two fair readings is refused, and the message names
the option for each. A word such as "Total" may cause a refusal or confirm what the numbers show, but it
never decides a reading alone.
"""
