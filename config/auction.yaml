# A sweep over your own generator: a Python function that gets the parameters and returns a game.
experiments:
  auction:
    game: models/auction.py:auction
    inputs: []
    parameters:
      bids: [3, 5]
      prize: {from: 1/2, to: 5/2, step: 1/4}
