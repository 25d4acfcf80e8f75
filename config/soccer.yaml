# What the ball is worth at the kick-off. Both players choose on cycles, so the values are checked bounds.
experiments:
  soccer:
    game: models/soccer.py:soccer
    inputs: []
    parameters:
      discount: [0.5, 0.9, 0.99]
