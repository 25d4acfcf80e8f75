# A config and its results in format 4. Every later release must open them as they are.
papers: false
experiments:
  table:
    file: table.csv
    parameters: {gain: {from: 1.5, to: 2, step: 0.5}}
    all: true
    figures: []
    play: {method: fictitious, iterations: 3}
  tree:
    game: poker
    figures: []
    parameters: {cards: 3, bet: [1/2]}
    play: {method: cfr, iterations: 2}
  square:
    game: find-the-square
    figures: []
    parameters: {n: [3, 7]}
