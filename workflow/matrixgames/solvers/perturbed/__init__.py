"""Equilibria of trees with perfect recall, as limits of games in which every move has some probability."""
