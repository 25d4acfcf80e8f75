"""The bootstrap of a game from records: many games drawn from its plays, each solved in floats."""
