# Ratings month by month, from one log of matches.
# The log is simulated: five made-up decks, of which Ramp grows stronger. No real match is in it.
experiments:
  season:
    game: models/season.py:month_of_play
    inputs: [simulated-season.csv]
    parameters:
      month: {from: 1, to: 4}
    concept: max-entropy
    headings: {month: Month, strategy: Deck, rating: Rating}
    tables:
      ratings-by-month:
        from: ratings
        rows: month
        columns: strategy
        values: rating
        digits: 3
        caption: Each deck's share of wins against the month's optimal mixture
        figure: lines
