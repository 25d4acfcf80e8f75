# The table to compare with is Dresher's formula, -C(n - 1, m) / (C(n, 0) + ... + C(n, m)), for n periods
# and m checks.
experiments:
  inspection-periods:
    game: models/inspection.py:inspection
    inputs: []
    parameters:
      periods: [15, 20, 25, 30]
      checks: [1, 2, 5, 10]
    published: published/inspection.csv
