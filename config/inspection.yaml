# A sweep over your own table, whose cells are arithmetic in the parameters.
experiments:
  inspection:
    file: inspection.csv
    parameters:
      cost: {from: 0.5, to: 4, step: 0.5}
      fine: {from: 0, to: 5, step: 0.5}
    play: {method: fictitious, iterations: 10000}
