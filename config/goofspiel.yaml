# The optimal first bid in Goofspiel, beside Table 1 of Rhoads and Bartholdi, "Computer Solution to the Game
# of Pure Strategy" (2012).
experiments:
  goofspiel:
    game: models/goofspiel.py:goofspiel
    inputs: []
    cases: [{cards: 5}]
    measures: models/goofspiel.py:first_bids
    headings: {prize: Prize card, bid: First bid, share: Probability}
    tables:
      first-bid:
        from: measures
        rows: prize
        columns: bid
        values: share
        digits: 4
        caption: The optimal first bid in Goofspiel with five cards
        figure: map
        published: published/goofspiel.csv
