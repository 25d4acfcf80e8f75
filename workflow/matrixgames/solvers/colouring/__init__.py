"""The best colouring of the n-cube, and the proof that it is best (docs/find-the-square.md)."""
