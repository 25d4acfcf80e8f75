# For `--sdm conda`. The script beside this file installs matrixgames' dependencies and links the package.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - pip
