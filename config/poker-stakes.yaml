# How the deck and the size of the bet change the first player's disadvantage.
experiments:
  stakes:
    game: poker
    parameters: {cards: {from: 2, to: 13}, ante: 1, bet: [1/2, 1, 2]}
    play: {method: cfr, iterations: 1000}
