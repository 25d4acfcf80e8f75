# The variants of CFR on Kuhn and Leduc poker. Each stops at a checked exploitability of 1e-6, if it gets there.
experiments:
  kuhn:
    game: poker
    play: &variants
      - &run {method: plain-cfr, until: 1e-6, iterations: 30000, checkpoints: 60}
      - {<<: *run, method: cfr}
      - {<<: *run, method: discounted-cfr}
      - {<<: *run, method: predictive-cfr}
      - {<<: *run, method: predictive-cfr, prediction: 1, power: 2, name: predictive CFR+ as published}
  leduc:
    game: leduc
    play: *variants
