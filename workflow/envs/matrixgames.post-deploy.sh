#!/usr/bin/env bash
# The jobs must run the very code whose hashes the rules hold, so the package is linked and not copied.
# The Snakefile sets both variables.
set -euo pipefail
python -m pip install --quiet --requirement /dev/stdin <<<"$MATRIXGAMES_REQUIREMENTS"
ln -s "$MATRIXGAMES_PACKAGE" "$(python -c 'import sysconfig; print(sysconfig.get_path("purelib"))')/matrixgames"
