"""The Snakemake pipeline, from a config to stored, checked results.

A run reads its config (`config`), cuts each experiment into batches (`planning`), and lets Snakemake ask
`study` which jobs are out of date. A `job` runs one module of `steps`, and its files are entered in the
folder's `manifest`. `store` has the tables' layout, and `verify` checks them again.
"""
