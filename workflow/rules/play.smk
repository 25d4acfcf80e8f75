rule play:
    input:
        games="results/.work/{experiment}/{batch}/games.parquet",
    output:
        runs="results/.work/{experiment}/{batch}/runs.parquet",
    log:
        "results/.work/{experiment}/{batch}/play.log",
    conda:
        "../envs/matrixgames.yaml"
    threads: 1
    resources:
        mem_mb=PLAN.megabytes,
        runtime=PLAN.minutes,
    params:
        order=PLAN.order("play"),
        files=plan.files,
    shell:
        STEP
