# The keys and statuses that format 4 added. Every later release must open their results as they are.
experiments:
  states: {file: states.yaml, cases: cases.csv, measures: model.py:measures, published: printed.csv, figures: []}
  implicit: {game: model.py:game, inputs: [], figures: []}
  records:
    file: plays.csv
    records: true
    prior: 2
    concept: [max-entropy, bootstrap]
    parameters: {draws: [20]}
    figures: []
