"""Payoff tables as people keep them. reading.py gives the order of the steps.

A file in sources/ makes a Grid of cells, one in layouts/ finds a Table of payoffs in it, and templates.py
makes the game.
"""
