rule collect:
    """Join an experiment's batches into its tables, and stamp them with all of its keys."""
    input:
        games=STUDY.parts("games"),
        nodes=STUDY.parts("nodes"),
        answers=STUDY.parts("answers"),
        runs=STUDY.parts("runs", needs="play"),
        source=STUDY.game_files(*USERS),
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
        '"$MATRIXGAMES_PYTHON" -P -m matrixgames.pipeline.steps collect '
        "--games {input.games:q} --nodes {input.nodes:q} --answers {input.answers:q} "
        "--runs {input.runs:q} --summary {output.summary:q} --log {log:q} --config - <<< {params.config:q}"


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
        '"$MATRIXGAMES_PYTHON" -P -m matrixgames.pipeline.steps tabulate '
        "--answers {input.answers:q} --table {output.table:q} --log {log:q} "
        "--config - <<< {params.config:q}"
