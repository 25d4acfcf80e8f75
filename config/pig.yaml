# The first player's chance to win Pig. The printed figure is from Neller and Presser, "Optimal Play of the
# Dice Game Pig". To 100 there are 960,894 states, and storing them all takes about 1.5 GB.
experiments:
  pig:
    game: models/pig.py:pig
    inputs: []
    parameters:
      goal: [10, 20, 100]
    published: published/pig.csv
