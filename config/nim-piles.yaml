# Who wins Nim: the value is 1 if the first player does, and -1 if not.
experiments:
  piles:
    game: nim
    parameters:
      piles: [1-1, 2-2, 1-1-1, 1-2-3, 2-3-4, 1-4-5, 3-4-5, 1-3-5-7]
      misere: [false, true]
