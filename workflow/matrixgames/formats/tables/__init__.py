"""Payoff tables as people keep them: delimited text and workbooks."""
