"""Learning dynamics, which all leave the same kind of trace."""
