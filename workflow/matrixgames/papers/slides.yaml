# What Nguyen Huu Hoan, "Matrix games - Optimal Strategies" (2022), prints. Only the comparison reads this.
# An erratum is written `printed => right (cause)`.
causes:
  value: The value is 1/18 = 0.0555...; both printed strategies guarantee exactly that.
  model: The constraint (n-1) r - q >= 0 forbids n equal neighbours, which the rules allow; no optimum changes.
extraction:
  surplus: The row has 13 entries for 12 pairs of lines; one leading 1 is too many.
  columns: There are n^(2^n) colourings, where the text has n 2^n.

figures:
  Example 1:
    matrix:
      columns: [paper, scissors, rock]
      paper: [0, 1, -1]
      scissors: [-1, 0, 1]
      rock: [1, -1, 0]
    strategies:
      columns: [y, x]
      paper: [1/3, 1/3]
      scissors: [1/3, 1/3]
      rock: [1/3, 1/3]
    favours: nobody
  Example 2:
    matrix:
      columns: [paper, scissors, rock]
      paper: [0, 1, -2]
      scissors: [-3, 0, 4]
      rock: [5, -6, 0]
    program (3):
      constraint 1: -x2 + 2x3 + v <= 0
      constraint 2: 3x1 - 4x3 + v <= 0
      constraint 3: -5x1 + 6x2 + v <= 0
    optima of (3) and (4): equal
    value: -16/102
    value in decimals: -0.15686275
    strategies:
      columns: [x]
      paper: [40/102]
      scissors: [36/102]
      rock: [26/102]
    favours: the row player
  Example 3:
    Ax: (-1/3, 1/3, -1/3)
    best replies: 1 or 3

  poker:
    example:
      columns: [betting, A to B]
      deal 0 1: [bet bet, 2]
      deal 0 2: [bet bet, 2]
      deal 1 0: [pass bet pass, 1]
      deal 1 2: [pass bet pass, 1]
      deal 2 0: [pass bet bet, -2]
      deal 2 1: [pass pass, -1]
      expected payment: 0.5
    payments:
      deal 0 1: (1, 1, 1, 1, 1, 1, 1, 2, 2, -1, 2, -1, 2) => (1, 1, 1, 1, 1, 1, 2, 2, -1, 2, -1, 2) (surplus)
      deal 0 2: (1, 1, 1, 1, 1, 1, 1, 2, 2, -1, 2, -1, 2) => (1, 1, 1, 1, 1, 1, 2, 2, -1, 2, -1, 2) (surplus)
      deal 1 0: (-1, -1, 1, 1, -1, -1, -2, -2, -1, -2, -1, -2)
      deal 1 2: (1, 1, 1, 1, 1, 1, 1, 2, 2, -1, 2, -1, 2) => (1, 1, 1, 1, 1, 1, 2, 2, -1, 2, -1, 2) (surplus)
      deal 2 0: (-1, -1, 1, 1, -1, -1, -2, -2, -1, -2, -1, -2)
      deal 2 1: (-1, -1, 1, 1, -1, -1, -2, -2, -1, -2, -1, -2)
    matrix: 27 x 64
    value: 5/9 => 1/18 (value)
    strategy of B: 1/3 (0, 0, 3) + 1/3 (0, 1, 3) + 1/3 (2, 0, 3)
    B holding 0: "mix lines 0 and 2 in 2 : 1"
    B holding 1: "mix lines 0 and 1 in 2 : 1"
    B holding 2: use line 3
    strategy of A: 5/9 (0, 0, 1) + 1/3 (0, 1, 2) + 1/9 (2, 1, 1)
    A holding 0: "mix lines 0 and 2 in 8 : 1"
    A holding 1: "mix lines 0 and 1 in 5 : 4"
    A holding 2: "mix lines 1 and 2 in 2 : 1"
    favours: B

  square:
    table:
      columns: [optimum, best found, runtime, probability]
      n = 2: [8, 8, 0.010, 1.000]
      n = 3: [20, 20, 0.045, 0.833]
      n = 4: [64, 64, 0.024, 1.000]
      n = 5: [136, 136, 0.743, 0.850]
      n = 6: [336, 336, 1142.927, 0.875]
      n = 7: [unknown, 808, 37053, 0.902]
      n = 8: [2048, 2048, 1.675, 1.000]
    # The same optima, which we also find as the slides do.
    integer program:
      columns: [optimum]
      n = 2: [8]
      n = 3: [20]
      n = 4: [64]
    n = 3:
      neighbours of vertex 3: (2, 1, 7)
      # q counts the neighbours of one colour, and r is 0 or 1. The figure is the greatest q that fits.
      most neighbours of one colour: r - q <= 0 and (n - 1) r - q >= 0 => 3 (model)
      colouring: (0, 0, 1, 2, 2, 1, 2, 2)
      matrix rows: 24
      matrix columns: 24 => 6561 (columns)
      fair-o-meter: 0.5
      favours: B and C
      strategy of B and C:
        0 0 0 2 2 1 2 1: 0.054
        0 0 1 0 1 1 2 2: 0.032
        0 0 1 1 2 2 2 2: 0.095
        0 0 1 2 2 1 0 0: 0.043
        0 0 2 2 1 2 1 0: 0.018
        0 2 0 1 1 2 0 1: 0.072
        0 2 2 0 1 2 1 0: 0.065
        1 0 0 2 2 1 0 1: 0.069
        1 0 2 0 1 2 1 1: 0.013
        1 0 2 2 2 0 1 1: 0.027
        1 1 0 0 0 2 2 2: 0.002
        1 1 0 0 1 1 2 2: 0.088
        1 1 0 2 2 2 0 2: 0.007
        1 1 1 2 0 1 0 2: 0.027
        1 1 2 2 0 0 2 2: 0.039
        1 1 2 2 1 0 2 0: 0.101
        1 2 0 0 1 1 2 0: 0.047
        1 2 2 0 0 2 0 1: 0.017
        2 0 0 0 1 1 2 2: 0.017
        2 1 2 0 0 0 1 2: 0.084
        2 1 2 1 0 1 0 0: 0.035
        2 2 0 0 1 1 0 0: 0.020
        2 2 1 1 0 1 0 0: 0.028
      strategy of A:
        (1, 0): 1/12
        (2, 0): 1/12
        (4, 0): 1/12
        (7, 0): 1/12
        (1, 1): 1/12
        (2, 1): 1/12
        (4, 1): 1/12
        (7, 1): 1/12
        (1, 2): 1/12
        (2, 2): 1/12
        (4, 2): 1/12
        (7, 2): 1/12
