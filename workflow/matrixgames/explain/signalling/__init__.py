"""A signalling game, worked through in the economist's terms."""
