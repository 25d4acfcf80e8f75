"""One files-in, files-out step for each rule."""
