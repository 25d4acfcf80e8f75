"""One checker for each kind of answer, in exact arithmetic. None imports a solver."""
