"""Step 2: each layout looks at a page, and offers a reading of it or nothing."""
