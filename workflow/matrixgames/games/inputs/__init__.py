"""Arrays, nested nodes and OpenSpiel's games, as a program passes them, turned into games."""
