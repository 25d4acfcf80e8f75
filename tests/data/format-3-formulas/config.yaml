# Formulas in format 3: regions, and a tree's pieces. Every later release must open them as they are.
experiments:
  strip: {file: strip.csv, parameters: {x: [0, 1], y: [0, 1]}, formulas: [x, y]}
  poker: {game: poker, parameters: {bet: [0, 3]}, formulas: bet}
