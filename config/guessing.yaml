# A game too large to list, from your own best-response function, and a comparison with published values.
experiments:
  guessing:
    game: models/guessing.py:guessing
    inputs: []
    parameters: {n: {from: 1, to: 21}}
    published: published/guessing.csv # OEIS A286676 and A286677, by Lewis Chen
