# Generate games, solve them, run learning dynamics, and write tables, figures and a report.
# It also serves as a module: `module games: snakefile: matrixgames.SNAKEFILE`.
#
# The rule NAME runs workflow/matrixgames/pipeline/steps/NAME.py, which gets the rule's named inputs.

import re
import sys
from pathlib import Path

from matrixgames.papers import catalogue
from matrixgames.pipeline import job, launch, paths, planning, study, targets

# Not through `configfile:`, which would merge the user's config into the default one.
STUDY = planning.load(workflow, config)

output_settings = workflow.output_settings
if not (
    STUDY.is_module or output_settings.dryrun or output_settings.verbose or output_settings.printshellcmds
):
    logger.addFilter(launch.BriefProgress())


envvars:
    "MATRIXGAMES_RUN",
    "PYTHONHASHSEED",


wildcard_constraints:
    experiment="|".join(map(re.escape, STUDY.experiments)),
    batch="[0-9a-f]+",


rule all:
    input:
        "results/.work/passed",


include: "workflow/rules/common.smk"
include: "workflow/rules/batches.smk"
include: "workflow/rules/experiments.smk"
include: "workflow/rules/report.smk"
include: "workflow/rules/benchmark.smk"


# Snakemake starts a copy of itself for each `run:` block, which takes longer than most of our jobs. Our profile
# turns that off, but a host has its own. A rule that names a command is run from a thread, so ours name one.
# A script that calls Snakemake's API is left alone, since each of our child processes would run it again.
if STUDY.is_module and "snakemake.cli" in sys.modules:
    for declared in workflow.rules:
        if declared.is_run and Path(declared.snakefile).parent == paths.ROOT / "workflow/rules":
            declared.shellcmd = f"matrixgames: {declared.name}"
