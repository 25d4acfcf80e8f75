# Colonel Blotto for a list of cases, which form no grid. The payoff is fields won less fields lost.
# The values to compare with were computed by a separate program.
experiments:
  blotto-cases:
    game: blotto
    cases:
      - {fields: 3, row_troops: 6, column_troops: 5}
      - {fields: 5, row_troops: 17, column_troops: 16}
      - {fields: 10, row_troops: 25, column_troops: 20}
      - {fields: 10, row_troops: 50, column_troops: 40}
      - {fields: 10, row_troops: 83, column_troops: 71}
      - {fields: 10, row_troops: 300, column_troops: 240}
    headings: {fields: Fields, row_troops: Troops, column_troops: Enemy troops, value: Value}
    tables:
      values:
        caption: The value of Colonel Blotto, as fields won less fields lost
        published: published/blotto.csv
