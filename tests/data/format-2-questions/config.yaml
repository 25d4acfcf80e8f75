# Every concept, formulas and learning in format 2. Every later release must open them as they are.
experiments:
  many:
    file: t.csv
    parameters: {x: [1, 1.5, 3]}
    concept: [nash, correlated, stackelberg, max-entropy, ranges]
    evaluate: {row: [1/2, 1/2]}
    undominated: weak
    formulas: x
    play: [{method: fictitious, iterations: 5}, {method: regret-matching, iterations: 20, until: 0.1}]
  tree:
    game: poker
    concept: [nash, sequential]
    parameters: {bet: [1, 2], ante: [1,2]}
    formulas: [bet, ante]
