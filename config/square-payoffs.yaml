# Find-the-square with other stakes. The value is A's, so it is negative where B and C are favoured.
experiments:
  payoffs:
    game: find-the-square
    parameters: {n: {from: 2, to: 8}, win: 1, lose: [2, 5, 10]}
