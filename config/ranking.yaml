# From a log of matches to a ranking, with its uncertainty.
# The log is simulated: 60 matches for each pair of six made-up decks. No real match is in it.
experiments:
  simulated-ranking:
    file: simulated-matches.csv
    records: true
    symmetric: true
    concept: [max-entropy, bootstrap]
    draws: 2000
