"""The questions that can be asked of a game. Each is one file here, and is listed in `registry`."""
