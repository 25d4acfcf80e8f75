"""Equilibria of general-sum games."""
