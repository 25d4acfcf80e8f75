"""The search for the values and strategies of a game of states, which starts in `search`.

docs/methods/states.md describes the methods.
"""
