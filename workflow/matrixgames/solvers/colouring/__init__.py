"""The search for a best colouring of the n-cube (docs/find-the-square.md)."""
