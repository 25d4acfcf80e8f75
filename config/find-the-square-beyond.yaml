# Past the slides' table. The budget is in steps, so the same seed gives the same colourings at any speed.
experiments:
  beyond:
    game: find-the-square
    parameters: {n: {from: 9, to: 16}}
    search: {steps: 1_500_000_000, seed: 0}
