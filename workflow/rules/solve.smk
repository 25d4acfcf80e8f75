rule solve:
    """Search for each answer, and check it in exact arithmetic. `concept` comes with each concept's options."""
    input:
        games="results/.work/{experiment}/{batch}/games.parquet",
        nodes="results/.work/{experiment}/{batch}/nodes.parquet",
    output:
        answers="results/.work/{experiment}/{batch}/answers.parquet",
    log:
        "results/.work/{experiment}/{batch}/solve.log",
    conda:
        "../envs/matrixgames.yaml"
    threads: 1
    resources:
        mem_mb=STUDY.megabytes,
        runtime=STUDY.minutes,
    params:
        config=STUDY.keys("concept", "time_limit"),
        code=STUDY.code("solve"),
    shell:
        '"$MATRIXGAMES_PYTHON" -P -m matrixgames.pipeline.steps solve '
        "--games {input.games:q} --nodes {input.nodes:q} --config {params.config:q} "
        "--answers {output.answers:q} --log {log:q}"
