"""The proof that no colouring of the n-cube scores more (docs/find-the-square.md)."""
