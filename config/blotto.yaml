# Colonel Blotto on ten fields, over both players' troops. No matrix here has under 8 billion cells.
experiments:
  blotto:
    game: blotto
    parameters:
      fields: 10
      row_troops: {from: 10, to: 40, step: 5}
      column_troops: {from: 10, to: 40, step: 5}
