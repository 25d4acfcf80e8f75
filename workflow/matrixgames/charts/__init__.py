"""An experiment's figures, one kind a file."""
