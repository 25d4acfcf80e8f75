"""Games whose payoffs or probabilities are formulas, and the forms in which they are solved and stored."""
