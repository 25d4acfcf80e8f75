"""Solution concepts: one module for each question about a game. `concept` says what it declares."""
