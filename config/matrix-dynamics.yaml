# Every dynamic for matrices, on 20 random games and on rock-paper-scissors from a lopsided start.
experiments:
  random-games:
    game: random
    parameters: {rows: 10, columns: 10, seed: {from: 1, to: 20}}
    play:
      - {method: fictitious, iterations: 3000, ties: random, seed: [1, 2, 3]}
      - {method: plain-regret-matching, iterations: 3000}
      - {method: regret-matching, iterations: 3000}
      - {method: multiplicative-weights, iterations: 3000}
      - {method: optimistic-weights, iterations: 3000}
      - {method: replicator, iterations: 3000}
  paths:
    game: rock-paper-scissors
    play:
      - &path
        method: fictitious
        iterations: 300
        checkpoints: 300
        start: [[0.6, 0.3, 0.1], [0.2, 0.2, 0.6]]
        keep: last
      - {<<: *path, method: plain-regret-matching}
      - {<<: *path, method: regret-matching}
      - {<<: *path, method: multiplicative-weights}
      - {<<: *path, method: optimistic-weights}
      - {<<: *path, method: replicator}
