"""From a config to stored results: everything that the Snakemake rules call."""
