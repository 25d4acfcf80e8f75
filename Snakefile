# Generate games, solve them, certify the answers, run learning dynamics, and render tables and a report.

import os
import re
import sys

from matrixgames.papers import catalogue
from matrixgames.pipeline import places, plan, supervision

# Not through `configfile:`, which would merge the user's config into the default one.
PLAN = plan.load(workflow.config_settings.configfiles, workflow.config_settings.config)
supervision.show_progress(logger, workflow.output_settings)

# Each rule runs one step of the package, and passes it its order and its files as JSON.
os.environ["MATRIXGAMES_PYTHON"] = sys.executable  # in `params`, a moved environment would rerun everything
STEP = "printf '[%s,%s]' {params.order:q} {params.files:q} | "
STEP += '"$MATRIXGAMES_PYTHON" -P -m matrixgames.pipeline.steps {log:q}'


envvars:
    "MATRIXGAMES_PYTHON",


wildcard_constraints:
    experiment="|".join(map(re.escape, PLAN.batches)),
    batch="[0-9a-f]+",


onstart:
    supervision.begin(PLAN.batches)


rule all:
    input:
        "results/.work/passed",


include: "workflow/rules/generate.smk"
include: "workflow/rules/solve.smk"
include: "workflow/rules/play.smk"
include: "workflow/rules/collect.smk"
include: "workflow/rules/papers.smk"
include: "workflow/rules/report.smk"
include: "workflow/rules/benchmark.smk"
