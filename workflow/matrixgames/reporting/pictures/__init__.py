"""Pictures of one game. Each is laid out as a `Scene`, which Matplotlib or TikZ then draws."""
