"""Generate games, solve them, certify the answers, run learning dynamics, and render tables and a report."""

import re
import sys

from matrixgames.papers import catalogue
from matrixgames.pipeline import places, plan, supervision

# Not through `configfile:`, which would merge the user's config into the default one.
PLAN = plan.load(workflow.config_settings.configfiles, workflow.config_settings.config)
supervision.show_progress(logger, workflow.output_settings)

# Each rule runs one step of the package, and passes it one JSON order that says everything it depends on.
PYTHON = sys.executable
STEP = "printf %s {params.job:q} | {PYTHON:q} -P -m matrixgames.pipeline.steps {log:q}"
BATCH = "results/.work/{experiment}/{batch}"
BENCHMARK = places.ROOT / "tests/benchmarks/benchmark.py"


wildcard_constraints:
    experiment="|".join(map(re.escape, PLAN.batches)),
    batch="[0-9a-f]+",


localrules:
    all,
    check,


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
