"""The benchmark. The tests share its games."""
