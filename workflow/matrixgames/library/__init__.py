"""The public functions. The package exports them, and docs/library.md describes them."""
