# The kinds of game and the tables that format 3 added. Every later release must open them as they are.
experiments:
  states: {file: states.yaml, parameters: {d: [1/2]}, published: printed.csv}
  implicit: {game: model.py:game}
  records: {file: plays.csv, records: true, concept: [max-entropy, bootstrap], draws: 20}
