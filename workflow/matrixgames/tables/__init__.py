"""Tables on request: one pivot gives a table, its figure, and its comparison with a printed one."""
