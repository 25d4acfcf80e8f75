rule collect:
    """Join an experiment's batches into its tables, and stamp them with all of its keys."""
    input:
        games=STUDY.parts("games"),
        answers=STUDY.parts("answers"),
        runs=STUDY.parts("runs"),
        source=STUDY.files("games", *USERS),
    output:
        summary="results/{experiment}/summary.parquet",
        renderings=multiext("results/{experiment}/summary", ".csv", ".md", ".tex"),
        tables=expand("results/{{experiment}}/{table}.parquet", table=targets.TABLES[1:]),
    log:
        "results/.work/{experiment}/collect.log",
    conda:
        "../envs/matrixgames.yaml"
    threads: 1
    resources:
        mem_mb=2000,
        runtime=30,
    params:
        config=STUDY.all_keys,
        code=STUDY.code("collect"),
    shell:
        step(
            "collect",
            "input.games",
            "input.answers",
            "input.runs",
            "output.summary",
            "params.config",
        )


rule tabulate:
    """The table of one concept's answers."""
    input:
        answers=STUDY.parts("answers"),
    output:
        table="results/{experiment}/{concept}.parquet",
        renderings=multiext("results/{experiment}/{concept}", ".csv", ".md", ".tex"),
    log:
        "results/.work/{experiment}/{concept}.log",
    conda:
        "../envs/matrixgames.yaml"
    threads: 1
    resources:
        mem_mb=2000,
        runtime=30,
    params:
        config=STUDY.keys("game", "file", "parameters"),
        code=STUDY.code("tabulate"),
    shell:
        step("tabulate", "input.answers", "output.table", "params.config")


rule published:
    """Each figure of the table that the key `published` names, beside the computed one."""
    input:
        summary="results/{experiment}/summary.parquet",
        printed=STUDY.files("published", *USERS),
    output:
        table="results/{experiment}/published.parquet",
        renderings=multiext("results/{experiment}/published", ".csv", ".md", ".tex"),
    log:
        "results/.work/{experiment}/published.log",
    conda:
        "../envs/matrixgames.yaml"
    threads: 1
    resources:
        mem_mb=2000,
        runtime=30,
    params:
        config=STUDY.keys("game", "file", "parameters", "concept", "published"),
        code=STUDY.code("published", "published"),
    shell:
        step("published", "input.summary", "output.table", "params.config")
