"""The algorithms that search for answers. An answer counts only once a checker in `checks/` has accepted it.

docs/methods.md says which algorithm solves which game.
"""
