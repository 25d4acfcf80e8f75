rule play:
    input:
        games=BATCH + "/games.parquet",
    output:
        runs=BATCH + "/runs.parquet",
    log:
        BATCH + "/play.log",
    conda:
        "../envs/matrixgames.yaml"
    threads: 1
    resources:
        mem_mb=PLAN.megabytes,
        runtime=PLAN.minutes,
    params:
        job=PLAN.job("play"),
    shell:
        STEP
