# Three published results on what evolves, and on what people really play.
experiments:
  # The symmetric equilibrium of the 11-20 game of Arad and Rubinstein (2012), as others quote it.
  money-request:
    game: models/money_request.py:money_request
    inputs: []
    concept: symmetric
    headings: {strategy: Request, probability: Probability}
    tables:
      equilibrium:
        from: symmetric
        rows: strategy
        values: probability
        digits: 2
        caption: The symmetric equilibrium of the 11-20 game
        published: published/money-request.csv

  # Abundances in a game of Han and others (2013), as OpenSpiel's tests of alpha-rank have them.
  commitment:
    file: commitment.csv
    concept: moran
    population: 20
    parameters:
      selection: [0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10]
    tables:
      abundances:
        from: moran
        rows: selection
        columns: strategy
        values: abundance
        digits: 4
        caption: Abundances in a population of 20
        published: published/commitment.csv

  # The logit fit to Ochs's experiment in Gambit's tutorial, after McKelvey and Palfrey (1995).
  ochs:
    file: ochs.csv
    concept: logit
    observed: [[67.456, 60.544], [46.848, 81.152]]
    published: published/ochs-fit.csv
    tables:
      play:
        from: logit
        rows: [player, strategy]
        values: [probability, observed]
        digits: 3
        caption: Fitted and observed play
        published: published/ochs-play.csv
