"""The search for the values and strategies of a game of states. docs/methods.md describes it."""
