# A sweep over your own tree, with parameters in its probabilities and payoffs.
experiments:
  entry:
    file: models/entry.yaml
    parameters:
      p: {from: 0.1, to: 0.9, step: 0.1}
      cost: 1
    concept: sequential
