"""Step 1: each source cuts one kind of file into a grid of cells."""
