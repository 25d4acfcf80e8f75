# Goofspiel is fair, so the result is in strategies.parquet. With 5 cards, its first bids are those of Table 1
# in Rhoads and Bartholdi, "Computer Solution to the Game of Pure Strategy".
experiments:
  goofspiel:
    game: models/goofspiel.py:goofspiel
    parameters:
      cards: {from: 2, to: 5}
