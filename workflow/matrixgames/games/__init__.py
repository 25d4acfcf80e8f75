"""Games as exact data: matrices, trees, and the forms between them."""
