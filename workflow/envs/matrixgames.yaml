# Snakemake's linter asks every rule for an environment. The steps run with the interpreter that runs
# Snakemake, in which matrixgames is installed, so this one only names the Python that they expect.
channels:
  - conda-forge
dependencies:
  - python=3.11
