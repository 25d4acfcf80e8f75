# Both papers. They are ordinary experiments; `papers: true` adds their tables and the comparison.
# An experiment whose results those tables show has no figures of its own.
# README.md beside this file describes every key.
papers: true

experiments:
  # Nguyen Huu Hoan, "Matrix games - Optimal Strategies"
  slides-example-1:
    game: rock-paper-scissors
    method: lp
    figures: []
  slides-example-2:
    game: rock-paper-scissors
    # What the row player receives. The slides print what that player pays.
    parameters:
      paper_scissors: -1
      paper_rock: 2
      scissors_paper: 3
      scissors_rock: -4
      rock_paper: -5
      rock_scissors: 6
    method: lp
    figures: []
  slides-poker:
    game: poker
    parameters: &poker {cards: 3, ante: 1, bet: 1}
    method: lp
  slides-poker-matrix:
    game: poker
    parameters: *poker
    form: normal
    method: lp
    figures: []
  slides-square:
    game: find-the-square
    parameters: &square {n: {from: 2, to: 8}, win: 1, lose: 2}
  slides-square-matrix:
    game: find-the-square
    parameters: {n: [2, 3], win: 1, lose: 2}
    form: normal
    method: lp
    figures: []
  # The slides' own integer program, in Pyomo through HiGHS.
  slides-square-program:
    game: find-the-square
    parameters: {n: [2, 3, 4], win: 1, lose: 2}
    method: integer-program
    figures: []
  # Beyond the slides: their games' values as formulas in the stakes.
  slides-poker-bet:
    game: poker
    parameters: {cards: 3, ante: 1, bet: {from: 0, to: 3, step: 1/2}}
    formulas: bet
  slides-square-stakes:
    game: find-the-square
    parameters: {n: {from: 2, to: 5}, win: [1, 3], lose: [2, 20]}  # any n up to 8 may be added
    formulas: [win, lose]
    figures: []

  # S. C. Sharma and Ganesh Kumar, "On 2-2 Nim Extensive Form Game"
  nim-paper-matrix:
    game: nim
    parameters: {piles: 2-2, misere: true}
    form: normal
    method: lp
    figures: []
  nim-paper-tree:
    game: nim
    parameters: &nim
      piles: 2-2
      misere: true
      a_win: 1
      a_loss: -4
      b_win: 1
      b_loss: -5
      terminals: "8: 1, -3"
    figures: []
  nim-paper-bimatrix:
    game: nim
    parameters: *nim
    all: true
    method: lp
    figures: []
  nim-paper-unprimed:
    game: nim
    parameters: *nim
    form: normal
    zero_sum_on: first
    method: lp
    play: &play {method: fictitious, iterations: 10, start: [1, 1], ties: lowest, alternating: false}
    figures: []
  nim-paper-primed:
    game: nim
    parameters: *nim
    form: normal
    zero_sum_on: second
    method: lp
    play: *play
    figures: []

  # Built only by the target `formulations`.
  formulation-slides:
    game: find-the-square
    parameters: *square
    method: integer-program
    search: {seconds: &seconds 30}
    optional: true
  formulation-proof:
    game: find-the-square
    parameters: *square
    time_limit: *seconds
    optional: true
