"""Optimal strategies of constant-sum games."""
