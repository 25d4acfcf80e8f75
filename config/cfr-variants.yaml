# The variants of CFR on Kuhn and Leduc poker. Each stops if it reaches a checked exploitability of 1e-6.
experiments:
  kuhn:
    game: poker
    play: &variants
      - &run {method: plain-cfr, until: 1e-6, iterations: 15000, checkpoints: 60}
      - {<<: *run, method: cfr}
      - {<<: *run, method: discounted-cfr}
      - {<<: *run, method: predictive-cfr}
      - {<<: *run, method: predictive-cfr, prediction: 1, power: 2, name: predictive CFR+ as published}
  leduc:
    game: leduc
    play: *variants
