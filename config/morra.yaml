# Three-finger Morra has many optimal strategies. The printed one need not be the solver's: the comparison
# finds out whether it is optimal too, and then calls it `equivalent`.
experiments:
  morra:
    game: models/morra.py:morra
    inputs: []
    headings: {strategy: Strategy, probability: Probability}
    tables:
      optimum:
        from: strategies
        where: {player: 1}
        rows: strategy
        values: probability
        caption: An optimal strategy in three-finger Morra
        published: published/morra.csv
