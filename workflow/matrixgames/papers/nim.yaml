# What S. C. Sharma and Ganesh Kumar, "On 2-2 Nim Extensive Form Game" (2015), prints. The comparison reads
# this, and the replay reads the unprimed choices. An erratum is written `printed => right (cause)`.
causes:
  state: The wrong final state is named; the winner is the same.
  slip: A slip of 1 in the sum at play 6 is carried on.
  sign: Play 1 of the unprimed run is entered with the wrong sign, and every later row inherits it.
  column: At play 4, Q'4 goes down by 3 where it should go up by 3; play 8 also has a stray minus sign.
  choice: Q1 is a best reply only to the row with the wrong sign.
  bound: The unprimed lower bounds come from the row with the wrong sign; the right one is -4 at every play.
  conclusion: The interval comes from the wrong lower bounds, with its ends swapped, and misses the value.
extraction:
  absent: The row of play 9 is missing from Table 6.

figures:
  Table 1:
    A1: 1 to 2, 4 to 9
    A2: 1 to 2, 4 to 10
    A3: 1 to 3
    B1: 2 to 4, 3 to 7
    B2: 2 to 5, 3 to 7
    B3: 2 to 6, 3 to 7
    B4: 2 to 4, 3 to 8
    B5: 2 to 5, 3 to 8
    B6: 2 to 6, 3 to 8
  Table 2:
    columns: [B1, B2, B3, B4, B5, B6]
    A1: [A(14), A(15), B(12), A(14), A(15), B(12)]
    A2: [B(10), A(15), B(13) => B(12) (state), B(12) => B(10) (state), A(15), B(12)]
    A3: [B(13), B(13), B(13), A(8), A(8), A(8)]
  Table 3:
    columns: [B1, B2, B3, B4, B5, B6]
    A1: [1, 1, -1, 1, 1, -1]
    A2: [-1, 1, -1, -1, 1, -1]
    A3: [-1, -1, -1, 1, 1, 1]
  Table 4:
    columns: [state 14, state 10, state 15, state 12, state 13, state 8]
    payoff to A: [1, -4, 1, -4, -4, 1]
    payoff to B: [-5, 1, -5, 1, 1, -3]
  Table 5:
    columns: [Q1, Q2, Q3, Q4, Q5, Q6]
    P1: ["(1, -5)", "(1, -5)", "(-4, 1)", "(1, -5)", "(1, -5)", "(-4, 1)"]
    P2: ["(-4, 1)", "(1, -5)", "(-4, 1)", "(-4, 1)", "(1, -5)", "(-4, 1)"]
    P3: ["(-4, 1)", "(-4, 1)", "(-4, 1)", "(1, -3)", "(1, -3)", "(1, -3)"]
  # As Tables 6 and 7 both print them.
  choices:
    columns: [P, P', Q, Q']
    play 1: [P1, P'1, Q1, Q'1]
    play 2: [P1, P'2, Q1 => Q3 or Q6 (choice), Q'1]
    play 3: [P1, P'2, Q1 => Q3 or Q6 (choice), Q'2]
    play 4: [P1, P'3, Q3, Q'2]
    play 5: [P1, P'3, Q3, Q'5]
    play 6: [P1, P'3, Q6, Q'5]
    play 7: [P1, P'3, Q6, Q'5]
    play 8: [P1, P'3, Q6, Q'5]
    play 9: [P3, P'3, Q6, Q'5]
    play 10: [P3, P'3, Q3, Q'5]
  Table 6:
    unprimed:
      columns: [P1, P2, P3]
      play 1: [1, -4, -4]
      play 2: [2, -8, -8]
      play 3: [3, -12, -12]
      play 4: [-1, -16, -16]
      play 5: [-5, -20, -20]
      play 6: [-9, -25 => -24 (slip), -19]
      play 7: [-13, -29 => -28 (slip), -18]
      play 8: [-17, -33 => -32 (slip), -17]
      play 9: [absent => -21 (absent), absent => -36 (absent), absent => -16 (absent)]
      play 10: [-25, -41 => -40 (slip), -20]
    primed:
      columns: [P1, P2, P3]
      play 1: [-5, 1, 1]
      play 2: [-10, 2, 2]
      play 3: [-15, -3, 3]
      play 4: [-20, -8, 4]
      play 5: [-25, -13, 1]
      play 6: [-30, -18, -2]
      play 7: [-35, -23, -5]
      play 8: [-40, -28, -8]
      play 9: [absent => -45 (absent), absent => -33 (absent), absent => -11 (absent)]
      play 10: [-50, -38, -14]
  Table 7:
    unprimed:
      columns: [Q1, Q2, Q3, Q4, Q5, Q6]
      play 1: [1 => -1 (sign), 1 => -1 (sign), -4 => 4 (sign), 1 => -1 (sign), 1 => -1 (sign), -4 => 4 (sign)]
      play 2: [0 => -2 (sign), 0 => -2 (sign), 0 => 8 (sign), 0 => -2 (sign), 0 => -2 (sign), 0 => 8 (sign)]
      play 3: [-1 => -3 (sign), -1 => -3 (sign), 4 => 12 (sign), -1 => -3 (sign), -1 => -3 (sign), 4 => 12 (sign)]
      play 4: [-2 => -4 (sign), -2 => -4 (sign), 8 => 16 (sign), -2 => -4 (sign), -2 => -4 (sign), 8 => 16 (sign)]
      play 5: [-3 => -5 (sign), -3 => -5 (sign), 12 => 20 (sign), -3 => -5 (sign), -3 => -5 (sign), 12 => 20 (sign)]
      play 6: [-4 => -6 (sign), -4 => -6 (sign), 16 => 24 (sign), -4 => -6 (sign), -4 => -6 (sign), 16 => 24 (sign)]
      play 7: [-5 => -7 (sign), -5 => -7 (sign), 20 => 28 (sign), -5 => -7 (sign), -5 => -7 (sign), 20 => 28 (sign)]
      play 8: [-6 => -8 (sign), -6 => -8 (sign), 24 => 32 (sign), -6 => -8 (sign), -6 => -8 (sign), 24 => 32 (sign)]
      play 9: [-2 => -4 (sign), -2 => -4 (sign), 28 => 36 (sign), -7 => -9 (sign), -7 => -9 (sign), 23 => 31 (sign)]
      play 10: [2 => 0 (sign), 2 => 0 (sign), 32 => 40 (sign), -8 => -10 (sign), -8 => -10 (sign), 22 => 30 (sign)]
    primed:
      columns: [Q1, Q2, Q3, Q4, Q5, Q6]
      play 1: [5, 5, -1, 5, 5, -1]
      play 2: [4, 10, -2, 4, 10, -2]
      play 3: [3, 15, -3, 3, 15, -3]
      play 4: [2, 14, -4, 0 => 6 (column), 18, 0]
      play 5: [1, 13, -5, 3 => 9 (column), 21, 3]
      play 6: [0, 12, -6, 6 => 12 (column), 24, 6]
      play 7: [-1, 11, -7, 9 => 15 (column), 27, 9]
      play 8: [-2, 10, -8, -12 => 18 (column), 30, 12]
      play 9: [-3, 9, -9, 15 => 21 (column), 33, 15]
      play 10: [-4, 8, -10, 18 => 24 (column), 36, 18]
  Table 8:
    unprimed:
      columns: [lower sum, upper sum, lower, upper]
      play 1: [-1 => -4 (bound), 1, -1 => -4 (bound), 1]
      play 2: [0 => -8 (bound), 2, 0 => -4 (bound), 1]
      play 3: [-4 => -12 (bound), 3, -1.3333 => -4 (bound), 1]
      play 4: [-8 => -16 (bound), -1, -2 => -4 (bound), -0.25]
      play 5: [-12 => -20 (bound), -5, -2.4 => -4 (bound), -1]
      play 6: [-16 => -24 (bound), -9, -2.6667 => -4 (bound), -1.5]
      play 7: [-20 => -28 (bound), -13, -2.8571 => -4 (bound), -1.8571]
      play 8: [-24 => -32 (bound), -17, -3 => -4 (bound), -2.125]
      play 9: [-28 => -36 (bound), -16, -3.1111 => -4 (bound), -1.7778]
      play 10: [-32 => -40 (bound), -20, -3.2 => -4 (bound), -2]
    primed:
      columns: [lower sum, upper sum, lower, upper]
      play 1: [-5, 1, -5, 1]
      play 2: [-10, 2, -5, 1]
      play 3: [-15, 3, -5, 1]
      play 4: [-18, 4, -4.5, 1]
      play 5: [-21, 1, -4.2, 0.2]
      play 6: [-24, -2, -4, -0.3333]
      play 7: [-27, -5, -3.8571, -0.7143]
      play 8: [-30, -8, -3.75, -1]
      play 9: [-33, -11, -3.6667, -1.2222]
      play 10: [-36, -14, -3.6, -1.4]
  Table 9:
    unprimed:
      columns: [x1, x2, x3]
      play 1: [1, 0, 0]
      play 2: [1, 0, 0]
      play 3: [1, 0, 0]
      play 4: [1, 0, 0]
      play 5: [1, 0, 0]
      play 6: [1, 0, 0]
      play 7: [1, 0, 0]
      play 8: [1, 0, 0]
      play 9: [0.8889, 0, 0.1111]
      play 10: [0.8, 0, 0.2]
    primed:
      columns: [x1, x2, x3]
      play 1: [1, 0, 0]
      play 2: [0.5, 0.5, 0]
      play 3: [0.3333, 0.6667, 0]
      play 4: [0.25, 0.5, 0.25]
      play 5: [0.2, 0.4, 0.4]
      play 6: [0.1667, 0.3333, 0.5]
      play 7: [0.1428, 0.2857, 0.5714]
      play 8: [0.125, 0.25, 0.625]
      play 9: [0.1111, 0.2222, 0.6667]
      play 10: [0.1, 0.2, 0.7]
  Table 10:
    unprimed:
      columns: [y1, y2, y3, y4, y5, y6]
      play 1: [1, 0, 0, 0, 0, 0]
      play 2: [1, 0, 0, 0, 0, 0]
      play 3: [1, 0, 0, 0, 0, 0]
      play 4: [0.75, 0, 0.25, 0, 0, 0]
      play 5: [0.6, 0, 0.4, 0, 0, 0]
      play 6: [0.5, 0, 0.3333, 0, 0, 0.1667]
      play 7: [0.4286, 0, 0.2857, 0, 0, 0.2857]
      play 8: [0.375, 0, 0.25, 0, 0, 0.375]
      play 9: [0.3333, 0, 0.2222, 0, 0, 0.4444]
      play 10: [0.3, 0, 0.3, 0, 0, 0.4]
    primed:
      columns: [y1, y2, y3, y4, y5, y6]
      play 1: [1, 0, 0, 0, 0, 0]
      play 2: [1, 0, 0, 0, 0, 0]
      play 3: [0.6667, 0.3333, 0, 0, 0, 0]
      play 4: [0.5, 0.5, 0, 0, 0, 0]
      play 5: [0.4, 0.4, 0, 0, 0.2, 0]
      play 6: [0.3333, 0.3333, 0, 0, 0.3333, 0]
      play 7: [0.2857, 0.2857, 0, 0, 0.4286, 0]
      play 8: [0.25, 0.25, 0, 0, 0.5, 0]
      play 9: [0.2222, 0.2222, 0, 0, 0.5556, 0]
      play 10: [0.2, 0.2, 0, 0, 0.6, 0]
  conclusion:
    v: -2.125 <= v <= 0 => -4 (conclusion)
    v': -3.6 <= v' <= -1.4
