"""A picture is laid out as a `Scene`, which Matplotlib or TikZ then draws."""
