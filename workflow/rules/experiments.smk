# These rules run once for each experiment. Which tables and figures they write depends on the config and on
# the results. So each lists its files in STEP.sha256, and `rule result` makes any of them a target.


rule collect:
    """Join the batches into the summary, the records, and the tables of concepts, runs and measures."""
    input:
        games=ancient(STUDY.parts("generate")),
        answers=STUDY.parts("solve"),
        runs=STUDY.parts("play"),
        measures=STUDY.parts("measure"),
        plan=plan("collect"),
    output:
        expand("results/{{experiment}}/{file}", file=targets.fixed_files()),
        "results/.work/{experiment}/collect.sha256",
    log:
        "results/.work/{experiment}/collect.log",
    run:
        STUDY.run("collect", wildcards, input, log)


rule formulas:
    """Write formulas.*: the solution as proved formulas in the parameters."""
    input:
        users_files("formulas"),
        answers=STUDY.parts("solve"),
        plan=plan("formulas"),
    output:
        "results/.work/{experiment}/formulas.sha256",
    log:
        "results/.work/{experiment}/formulas.log",
    run:
        STUDY.run("formulas", wildcards, input, log)


rule explain:
    """Write sheets/: a worked solution for each case, and a handout of the games alone."""
    input:
        games=ancient(STUDY.parts("generate")),
        answers=STUDY.parts("solve"),
        plan=plan("explain"),
    output:
        "results/.work/{experiment}/explain.sha256",
    log:
        "results/.work/{experiment}/explain.log",
    run:
        STUDY.run("explain", wildcards, input, log)


rule tables:
    """Write tables/ and published.*: the tables on request, and each printed figure beside the computed one."""
    input:
        users_files("tables"),
        stored=written_by("collect", "formulas"),
        plan=plan("tables"),
    output:
        "results/.work/{experiment}/tables.sha256",
    log:
        "results/.work/{experiment}/tables.log",
    run:
        STUDY.run("tables", wildcards, input, log)


rule figures:
    """Write figures/, from the experiment's tables."""
    input:
        stored=written_by("collect", "formulas", "tables"),
        plan=plan("figures"),
    output:
        "results/.work/{experiment}/figures.sha256",
    log:
        "results/.work/{experiment}/figures.log",
    run:
        STUDY.run("figures", wildcards, input, log)


rule result:
    """Stand for one file that a rule above has written, such as results/NAME/figures/value.pdf."""
    input:
        lambda wildcards: STUDY.writers[wildcards.file],
    output:
        update("results/{file}"),
    log:
        "results/.work/{file}.log",
    wildcard_constraints:
        file="|".join(map(re.escape, STUDY.writers)) or "(?!)",
    localrule: True
    run:
        job.require(Path(output[0]), Path(log[0]))
