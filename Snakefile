# Generate games, solve them, run learning dynamics, and render tables, figures and a report.
# It also serves as a module: `module games: snakefile: matrixgames.SNAKEFILE`.

import os
import re
from pathlib import Path

from matrixgames.papers import catalogue
from matrixgames.pipeline import generation, paths, supervision, targets
from matrixgames.pipeline.planning import study
from matrixgames.pipeline.planning.command import step

# Not through `configfile:`, which would merge the user's config into the default one.
STUDY = study.load(workflow, config)
supervision.supervise(workflow, logger, STUDY)

# A module's prefix does not apply to a user's files. Outside a module, their content counts and not their age.
USERS = (local,) if STUDY.is_module else (local, ancient)


envvars:
    "MATRIXGAMES_PYTHON",
    "MATRIXGAMES_RUN",


wildcard_constraints:
    experiment="|".join(map(re.escape, STUDY.experiments)),
    batch="[0-9a-f]+",
    concept="|".join(targets.OF_CONCEPTS),


onstart:
    supervision.tidy(STUDY)


rule all:
    input:
        "results/.work/passed",


# Each rule runs a module of matrixgames.pipeline.steps. Its `params` are the config keys that the step reads,
# a hash of the code that it runs and, where that is a user's, the place to record the files that it reads.
include: "workflow/rules/generate.smk"
include: "workflow/rules/solve.smk"
include: "workflow/rules/play.smk"
include: "workflow/rules/collect.smk"
include: "workflow/rules/formulas.smk"
include: "workflow/rules/explain.smk"
include: "workflow/rules/papers.smk"
include: "workflow/rules/report.smk"
include: "workflow/rules/benchmark.smk"
