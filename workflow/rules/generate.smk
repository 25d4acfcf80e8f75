rule generate:
    input:
        file=PLAN.game_file,
    output:
        games=BATCH + "/games.parquet",
    log:
        BATCH + "/generate.log",
    conda:
        "../envs/matrixgames.yaml"
    threads: 1
    resources:
        mem_mb=PLAN.megabytes,
        runtime=PLAN.minutes,
    params:
        job=PLAN.job("generate"),
    shell:
        STEP
